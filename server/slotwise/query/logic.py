"""`not`, `and` and `or` over any kind of leaf."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_, or_
from typing import TypeVar

from slotwise.corpus.arrays import Mask
from slotwise.syntax.query_tree import And, Boolean, Not, Or

_Leaf = TypeVar("_Leaf")


def truth(tree: Boolean[_Leaf], of_leaf: Callable[[_Leaf], Mask]) -> Mask:
    if isinstance(tree, Not):
        return ~truth(tree.operand, of_leaf)
    if isinstance(tree, And | Or):
        masks = (truth(operand, of_leaf) for operand in tree.operands)
        return reduce(and_ if isinstance(tree, And) else or_, masks)
    return of_leaf(tree.value)


def leaves(tree: Boolean[_Leaf], *, negated_too: bool = True) -> Iterator[_Leaf]:
    if isinstance(tree, Not):
        yield from leaves(tree.operand) if negated_too else ()
    elif isinstance(tree, And | Or):
        for operand in tree.operands:
            yield from leaves(operand, negated_too=negated_too)
    else:
        yield tree.value


def subjects(tree: Boolean[_Leaf]) -> list[_Leaf]:
    """The leaves that a query is about: the first of an `and`, and each side of an `or`."""
    if isinstance(tree, Not):
        return []
    if isinstance(tree, And):
        return next((found for operand in tree.operands if (found := subjects(operand))), [])
    if isinstance(tree, Or):
        return [leaf for operand in tree.operands for leaf in subjects(operand)]
    return [tree.value]
