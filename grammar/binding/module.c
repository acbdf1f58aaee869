/* Hands the two generated parsers to py-tree-sitter. */
#include <Python.h>

const void *tree_sitter_nlu(void);
const void *tree_sitter_nluq(void);

static PyObject *corpus(PyObject *self, PyObject *unused) {
    return PyCapsule_New((void *)tree_sitter_nlu(), "tree_sitter.Language", NULL);
}

static PyObject *query(PyObject *self, PyObject *unused) {
    return PyCapsule_New((void *)tree_sitter_nluq(), "tree_sitter.Language", NULL);
}

static PyMethodDef methods[] = {
    {"corpus", corpus, METH_NOARGS, "The language of .nlu files."},
    {"query", query, METH_NOARGS, "The language of queries."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "_grammars", NULL, 0, methods};

PyMODINIT_FUNC PyInit__grammars(void) { return PyModuleDef_Init(&module); }
