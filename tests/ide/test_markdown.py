import pytest

from slotwise.ide.markdown import block, code, paragraphs, plain_text


@pytest.mark.parametrize("text", ["city", "a **b** c", "`", "a `b` c", "```"])
def test_plain_text_drops_our_markup_and_keeps_the_corpuss_own(text):
    markdown = paragraphs(f"**Values** {code(text)}, {code('x')}", block([text, "y"]))
    assert plain_text(markdown) == f"Values “{text}”, “x”\n\n{text}\ny"
