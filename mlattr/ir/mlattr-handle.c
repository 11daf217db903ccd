/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-handle-private.h>

#include <mlattr/values/types/mlattr-types-private.h>

struct _MlattrHandleList
{
  MlattrHandleList *next;
  MlattrListKind kind;
  guint n_edits; /* of the block, when its list was made */
  guint length;
  gpointer items[];
};

static void
finalize_handle (GObject *object)
{
  for (MlattrHandleList *list = ((MlattrHandle *) object)->lists, *next; list != NULL; list = next)
    {
      next = list->next;
      g_free (list);
    }
  G_OBJECT_CLASS (g_type_class_peek_static (G_TYPE_OBJECT))->finalize (object);
}

#define DEFINE_HANDLE(TypeName, type_name)                                                         \
  struct _##TypeName                                                                               \
  {                                                                                                \
    MlattrHandle handle;                                                                           \
  };                                                                                               \
  struct _##TypeName##Class                                                                        \
  {                                                                                                \
    GObjectClass parent_class;                                                                     \
  };                                                                                               \
  G_DEFINE_TYPE (TypeName, type_name, G_TYPE_OBJECT)                                               \
  static void type_name##_class_init (TypeName##Class *klass)                                      \
  {                                                                                                \
    G_OBJECT_CLASS (klass)->finalize = finalize_handle;                                            \
  }                                                                                                \
  static void type_name##_init (TypeName *self) {}

DEFINE_HANDLE (MlattrOperation, mlattr_operation)
DEFINE_HANDLE (MlattrSsaValue, mlattr_ssa_value)
DEFINE_HANDLE (MlattrBlock, mlattr_block)
DEFINE_HANDLE (MlattrRegion, mlattr_region)

static GType
get_class_of (MlattrPart part)
{
  static GType (*const getters[]) (void) = {
    [MLATTR_PART_OPERATION] = mlattr_operation_get_type,
    [MLATTR_PART_VALUE] = mlattr_ssa_value_get_type,
    [MLATTR_PART_BLOCK] = mlattr_block_get_type,
    [MLATTR_PART_REGION] = mlattr_region_get_type,
  };

  return getters[part]();
}

static MlattrPart
get_part (gpointer instance)
{
  MlattrPart part = 0;

  while (!G_TYPE_CHECK_INSTANCE_TYPE (instance, get_class_of (part)))
    part++;
  return part;
}

static void
toggle_hold (gpointer unused, GObject *object, gboolean is_last_reference)
{
  MlattrHandle *self = (MlattrHandle *) object;

  g_atomic_int_add (&self->is_held, is_last_reference ? -1 : 1);
  if (is_last_reference)
    g_object_unref (self->program);
  else
    g_object_ref (self->program);
}

static gpointer *
get_slot (MlattrProgram *program, MlattrPart part, guint id)
{
  if (program->handles[part] == NULL)
    program->handles[part] = g_ptr_array_new ();
  if (id >= program->handles[part]->len)
    g_ptr_array_set_size (program->handles[part], id + 1);
  return &program->handles[part]->pdata[id];
}

/* Ties a handle to its program. The caller has a reference to the handle, so the handle starts with
 * a reference to the program. */
static void
bind (MlattrHandle *self, MlattrProgram *program, MlattrPart part, guint id)
{
  self->program = g_object_ref (program);
  self->part = part;
  self->id = id;
  self->is_held = TRUE;
  *get_slot (program, part, id) = self;
  g_object_add_toggle_ref (G_OBJECT (self), toggle_hold, NULL);
}

static gpointer
get_handle_locked (MlattrProgram *program, MlattrPart part, guint id)
{
  MlattrHandle *self = *get_slot (program, part, id);

  if (self == NULL)
    {
      self = g_object_new (get_class_of (part), NULL);
      bind (self, program, part, id);
      g_object_unref (self);
    }
  return self;
}

gpointer
mlattr_program_get_handle (MlattrProgram *self, MlattrPart part, guint id)
{
  if (id == MLATTR_NO_INDEX)
    return NULL;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->handle_lock);
  return get_handle_locked (self, part, id);
}

void
mlattr_program_free_handles (MlattrProgram *self)
{
  for (MlattrPart part = 0; part < MLATTR_N_PARTS; part++)
    {
      g_autoptr (GPtrArray) handles = g_steal_pointer (&self->handles[part]);

      for (guint i = 0; handles != NULL && i < handles->len; i++)
        if (handles->pdata[i] != NULL)
          g_object_remove_toggle_ref (handles->pdata[i], toggle_hold, NULL);
    }
}

MlattrHandle *
mlattr_handle_resolve (gpointer instance)
{
  MlattrHandle *self = instance;

  if (G_LIKELY (self->program != NULL))
    return self;

  g_autoptr (MlattrProgram) program = mlattr_program_new ();
  MlattrPart part = get_part (self);

  if (part == MLATTR_PART_OPERATION)
    mlattr_program_add_operation (
        program, mlattr_program_intern_name (program, "mlattr.unnamed", strlen ("mlattr.unnamed")));
  else if (part == MLATTR_PART_BLOCK)
    mlattr_program_add_block (program);
  else if (part == MLATTR_PART_REGION)
    mlattr_program_add_region (program, MLATTR_NO_INDEX);
  else
    {
      mlattr_program_add_values (program, 1);
      mlattr_program_get_value (program, 0)->type =
          mlattr_program_add_entry (program, mlattr_type_peek_f32 ());
    }
  bind (self, program, part, 0);
  return self;
}

/* Lists */

/* This says what one of the lists of a handle holds, and where it starts. */
typedef struct
{
  MlattrPart part;
  guint length;
  guint first; /* where the list is linked */
  guint n_edits;
} ListStart;

static ListStart
start_list (MlattrHandle *self, MlattrListKind kind)
{
  MlattrProgram *program = self->program;

  if (kind == MLATTR_LIST_BLOCKS)
    {
      const MlattrRegionData *region = mlattr_program_get_region (program, self->id);

      return (ListStart){ MLATTR_PART_BLOCK, region->n_blocks, region->first_block };
    }
  if (kind == MLATTR_LIST_ARGUMENTS || kind == MLATTR_LIST_OPERATIONS)
    {
      const MlattrBlockData *block = mlattr_program_get_block (program, self->id);

      if (kind == MLATTR_LIST_ARGUMENTS)
        return (ListStart){ MLATTR_PART_VALUE, block->n_arguments, block->first_argument,
                            block->n_edits };
      return (ListStart){ MLATTR_PART_OPERATION, block->n_operations, block->first_operation,
                          block->n_edits };
    }

  const MlattrOperationData *operation = mlattr_program_get_operation (program, self->id);
  if (kind == MLATTR_LIST_OPERANDS)
    return (ListStart){ MLATTR_PART_VALUE, operation->n_operands };
  if (kind == MLATTR_LIST_RESULTS)
    return (ListStart){ MLATTR_PART_VALUE, operation->n_results };
  if (kind == MLATTR_LIST_SUCCESSORS)
    return (ListStart){ MLATTR_PART_BLOCK, operation->n_successors };

  ListStart regions = { MLATTR_PART_REGION, .first = operation->first_region };
  MLATTR_FOR_EACH_REGION (region, program, self->id)
    regions.length++;
  return regions;
}

/* Gives the id at @index. In a linked list that is @cursor, which then moves on. */
static guint
take_item (MlattrHandle *self, MlattrListKind kind, guint index, guint *cursor)
{
  MlattrProgram *program = self->program;
  guint id = *cursor;

  switch (kind)
    {
    case MLATTR_LIST_OPERANDS:
      return mlattr_program_get_operand (program, self->id, index);
    case MLATTR_LIST_RESULTS:
      return mlattr_program_get_operation (program, self->id)->first_result + index;
    case MLATTR_LIST_SUCCESSORS:
      return mlattr_program_get_successor (program, self->id, index);
    case MLATTR_LIST_REGIONS:
      *cursor = mlattr_program_get_region (program, id)->next;
      break;
    case MLATTR_LIST_BLOCKS:
      *cursor = mlattr_program_get_block (program, id)->next;
      break;
    case MLATTR_LIST_ARGUMENTS:
      *cursor = mlattr_program_get_value (program, id)->next_argument;
      break;
    case MLATTR_LIST_OPERATIONS:
      *cursor = mlattr_program_get_operation (program, id)->next;
      break;
    }
  return id;
}

/* Gives the link to a list, which holds NULL if the list was never lent. */
static MlattrHandleList **
find_list (MlattrHandle *self, MlattrListKind kind)
{
  MlattrHandleList **link = &self->lists;

  while (*link != NULL && (*link)->kind != kind)
    link = &(*link)->next;
  return link;
}

gpointer
mlattr_handle_get_list (gpointer instance, MlattrListKind kind, gsize *length)
{
  static gpointer none[1];
  MlattrHandle *self = mlattr_handle_resolve (instance);
  ListStart start = start_list (self, kind);

  *length = !self->program->is_frozen && mlattr_handle_is_erased (self) ? 0 : start.length;
  if (*length == 0)
    return none;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->program->handle_lock);
  MlattrHandleList **link = find_list (self, kind), *list = *link;

  /* A change of any list shows in its length or in its block's count of edits, except for the
   * operands. */
  if (list != NULL && list->length == start.length && list->n_edits == start.n_edits
      && (kind != MLATTR_LIST_OPERANDS || self->program->is_frozen))
    return list->items;

  MlattrHandleList *next = list != NULL ? list->next : NULL;
  if (list == NULL || list->length != start.length)
    list = *link = g_realloc (list, sizeof *list + start.length * sizeof (gpointer));
  *list = (MlattrHandleList){ next, kind, start.n_edits, start.length };
  for (guint i = 0; i < start.length; i++)
    list->items[i] =
        get_handle_locked (self->program, start.part, take_item (self, kind, i, &start.first));
  return list->items;
}

/* Edits */

gboolean
mlattr_handle_is_erased (gpointer instance)
{
  MlattrHandle *self = mlattr_handle_resolve (instance);

  switch (self->part)
    {
    case MLATTR_PART_OPERATION:
      return mlattr_program_get_operation (self->program, self->id)->is_erased;
    case MLATTR_PART_VALUE:
      return mlattr_program_get_value (self->program, self->id)->is_erased;
    case MLATTR_PART_BLOCK:
      return mlattr_program_get_block (self->program, self->id)->is_erased;
    case MLATTR_PART_REGION:
      return mlattr_program_get_region (self->program, self->id)->is_erased;
    case MLATTR_N_PARTS:
      break;
    }
  g_assert_not_reached ();
}

gboolean
mlattr_handle_check_not_erased (gpointer instance, GError **error)
{
  static const char *const nouns[] = { "operation", "value", "block", "region" };

  return !mlattr_handle_is_erased (instance)
         || mlattr_fail (error, INVALID, "the %s was erased",
                         nouns[((MlattrHandle *) instance)->part]);
}

gboolean
mlattr_handle_check_editable (gpointer instance, GError **error)
{
  if (mlattr_handle_resolve (instance)->program->is_frozen)
    return mlattr_fail (error, INVALID,
                        "a document's operations are frozen: clone the root to edit them");
  return mlattr_handle_check_not_erased (instance, error);
}

static void
move_handles (MlattrProgram *from, MlattrProgram *to, MlattrPart part, guint offset)
{
  g_autoptr (GPtrArray) handles = g_steal_pointer (&from->handles[part]);

  for (guint i = 0; handles != NULL && i < handles->len; i++)
    {
      MlattrHandle *handle = handles->pdata[i];

      if (handle == NULL)
        continue;

      handle->program = to;
      handle->id += offset;
      *get_slot (to, part, handle->id) = handle;
      if (handle->is_held)
        {
          g_object_ref (to);
          g_object_unref (from);
        }
    }
}

gboolean
mlattr_handle_join (gpointer instance, gpointer other, GError **error)
{
  if (!mlattr_handle_check_editable (instance, error)
      || !mlattr_handle_check_editable (other, error))
    return FALSE;

  MlattrProgram *a = ((MlattrHandle *) instance)->program, *b = ((MlattrHandle *) other)->program;
  if (a == b)
    return TRUE;
  if (a->file != NULL && b->file != NULL)
    return mlattr_fail (error, INVALID,
                        "they belong to two models, or to two clones of one; create the operation "
                        "anew where it is needed");

  gboolean is_a_kept =
      a->file != NULL || (b->file == NULL && a->operations->len >= b->operations->len);
  MlattrProgram *kept = is_a_kept ? a : b;
  g_autoptr (MlattrProgram) absorbed = g_object_ref (is_a_kept ? b : a);
  guint offsets[MLATTR_N_PARTS];

  mlattr_program_absorb (kept, absorbed, offsets);
  for (MlattrPart part = 0; part < MLATTR_N_PARTS; part++)
    move_handles (absorbed, kept, part, offsets[part]);
  return TRUE;
}
