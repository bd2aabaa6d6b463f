// The checks of checks.py, made on cells. They only tell what plainly passes: Python judges the
// rest.
#include "accelerator.h"

void free_checks(Check* checks) {
  for (Check* check = checks; check && check->position != NO_MORE; check++) {
    free_checks(check->parts);
  }
  PyMem_Free(checks);
}

// `rows` has what `Check.for_accelerator` gives, and `fits` a function for each row, if not null.
int unpack_checks(PyObject* rows, PyObject* fits, Check** checks) {
  Py_ssize_t count = Py_SIZE(rows);
  if (!count) return 0;
  if (!(*checks = PyMem_Calloc(count + 1, sizeof(Check)))) {
    PyErr_NoMemory();
    return -1;
  }
  (*checks)[count].position = NO_MORE;
  for (Py_ssize_t i = 0; i < count; i++) {
    Check* check = &(*checks)[i];
    long long lowest, highest;
    unsigned long long gaps;
    PyObject* parts;
    if (!PyArg_ParseTuple(TUPLE_ITEM(rows, i), "nppLLKpO!", &check->position, &check->refuses_none,
                          &check->has_width, &lowest, &highest, &gaps, &check->is_enum,
                          &PyTuple_Type, &parts) ||
        unpack_checks(parts, NULL, &check->parts)) {
      return -1;
    }
    check->lowest = (uint64_t)lowest;
    check->span = (uint64_t)highest - (uint64_t)lowest;
    check->gaps = gaps;
    check->fit = fits ? TUPLE_ITEM(fits, i) : NULL;
  }
  return 0;
}

static int all_pass(const Check* check, const Cell* cells, Py_ssize_t count) {
  for (Py_ssize_t i = 0; i < count; i++) {
    if (!passes(check, &cells[i])) return 0;
  }
  return 1;
}

static int part_passes(const Check* part, Object* container) {
  if (part->position == THE_RESULT) return container->tag != TAG_FUNCTION;
  if (part->position == EACH_KEY || part->position == EACH_VALUE) {
    if (!is_mapping(container->tag)) return 1;
    Py_ssize_t count = 0;
    Cell* cells = column_of(container, part->position == EACH_KEY ? KEYS : VALUES, &count);
    if (!cells) PyErr_Clear();
    int answer = cells && all_pass(part, cells, count);
    release_column(cells, count);
    return answer;
  }
  if (!is_sequence(container->tag)) return container->tag != TAG_SHAPE;
  const Cell* cells = (const Cell*)BODY(Span, container)->data;
  Py_ssize_t count = BODY(Span, container)->size;
  if (part->position == EACH_ITEM) return all_pass(part, cells, count);
  return part->position >= count || passes(part, &cells[part->position]);
}

int parts_pass(const Check* part, Object* container) {
  // Without a GIL, another thread could change it as it is read.
  if (FREE_THREADED && (container->tag == TAG_LIST || container->tag == TAG_DICT)) return 0;
  for (; part->position != NO_MORE; part++) {
    if (!part_passes(part, container)) return 0;
  }
  return 1;
}
