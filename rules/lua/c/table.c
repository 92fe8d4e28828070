/* Tables, in place of Lua's ltable.c, because scripts can tell gopher-lua's apart:
 *
 * - `pairs` gives the positive integers in order, then the other keys as they were added;
 * - `#` is the last index that holds a value, whatever holes come before it.
 *
 * A table of the object is filled from its JSON when it is first touched, so a script pays
 * only for what it reads.
 *
 * `array` has `sizearray` values in use; its capacity stands in the slot before the first.
 * `node` has the entries in the order they came, up to `lastfree`, and then as many buckets. */

/* An integer key up to this is kept in the array however sparse that leaves it. */
#define ALWAYS_IN_ARRAY (1 << 16)

typedef struct {
  Node node;
  Node *bucket;
} NoNodes;

/* Zeroed, which is nil. With `unread_nodes`, `lastfree` holds the number of the table's JSON. */
static const NoNodes no_nodes, unread_nodes;

static bool has_nodes(const Table *t) { return t->node != &no_nodes.node && t->node != &unread_nodes.node; }
static size_t node_bytes(int count) { return count * (sizeof(Node) + sizeof(Node *)); }
static Node **bucket_of(const Table *t, unsigned hash) { return (Node **)gnode(t, sizenode(t)) + lmod(hash, sizenode(t)); }
static int capacity_of(const Table *t) { return t->array ? t->array[-1].value_.b : 0; }

static unsigned hash_of(const TValue *key) {
  uint64_t bits;
  switch (ttype(key)) {
  case LUA_TLNGSTR: {
    TString *text = rawtsvalue(key);
    if (!text->tsv.extra) text->tsv.hash = luaS_hash(getstr(text), text->tsv.len, text->tsv.hash);
    text->tsv.extra = 1;
    return text->tsv.hash;
  }
  case LUA_TSHRSTR: return tsvalue(key)->hash;
  case LUA_TBOOLEAN: return bvalue(key);
  case LUA_TNUMBER: {
    double never_minus_zero = nvalue(key) + 0.0;
    memcpy(&bits, &never_minus_zero, sizeof bits);
    bits ^= bits >> 32;
    break;
  }
  default: bits = (uintptr_t)val_(key).p;
  }
  return (unsigned)((bits * 0x9e3779b97f4a7c15u) >> 32);
}

/* The key as a positive integer, or 0. */
static int index_of(const TValue *key) {
  if (!ttisnumber(key) || !(nvalue(key) >= 1 && nvalue(key) <= MAX_INT)) return 0;
  return (int)nvalue(key) == nvalue(key) ? (int)nvalue(key) : 0;
}

static Node *find_node(const Table *t, const TValue *key) {
  Node *node = *bucket_of(t, hash_of(key));
  while (node && !luaV_rawequalobj(gkey(node), key)) node = gnext(node);
  return node;
}

/* There must be room. */
static TValue *append_node(Table *t, const TValue *key) {
  Node *node = t->lastfree++, **bucket = bucket_of(t, hash_of(key));
  setobj2t(main_state, gkey(node), key);
  gnext(node) = *bucket;
  *bucket = node;
  return gval(node);
}

/* Drops the entries that are nil, and makes room for `more`. */
static void reserve_nodes(lua_State *L, Table *t, int more) {
  Node *old = t->node, *old_end = has_nodes(t) ? t->lastfree : old;
  size_t old_bytes = has_nodes(t) ? node_bytes(sizenode(t)) : 0;
  int kept = 0;
  for (Node *node = old; node < old_end; node++) kept += !ttisnil(gval(node));
  /* With half as much again, adding and removing in turn does not rebuild every time. */
  t->lsizenode = luaO_ceillog2(kept + kept / 2 + more);
  t->node = t->lastfree = memset(luaM_malloc(L, node_bytes(sizenode(t))), 0, node_bytes(sizenode(t)));
  for (Node *node = old; node < old_end; node++)
    if (!ttisnil(gval(node))) *append_node(t, gkey(node)) = *gval(node);
  if (old_bytes) luaM_freemem(L, old, old_bytes);
}

static void reserve_array(lua_State *L, Table *t, int capacity) {
  size_t old_slots = t->array ? capacity_of(t) + 1 : 0;
  t->array = (TValue *)luaM_reallocv(L, t->array ? t->array - 1 : NULL, old_slots, capacity + 1, sizeof(TValue)) + 1;
  t->array[-1].value_.b = capacity;
}

void luaH_resizearray(lua_State *L, Table *t, int size) {
  if (size > capacity_of(t)) reserve_array(L, t, twoto(luaO_ceillog2(size + 3)) - 1);
  while (t->sizearray < size) {
    TValue *slot = &t->array[t->sizearray++];
    setnilvalue(slot);
    if (t->sizearray <= ALWAYS_IN_ARRAY) continue;
    TValue key;
    setnvalue(&key, t->sizearray);
    Node *node = find_node(t, &key);
    if (!node) continue;
    *slot = *gval(node);
    setnilvalue(gval(node));
  }
}

/* Lua calls this only for a new table. */
void luaH_resize(lua_State *L, Table *t, int array_size, int node_count) {
  if (array_size > 0) reserve_array(L, t, array_size);
  if (node_count > 0) reserve_nodes(L, t, node_count);
}

Table *luaH_new(lua_State *L) {
  Table *t = &luaC_newobj(L, LUA_TTABLE, sizeof(Table), NULL, 0)->h;
  t->flags = t->lsizenode = t->sizearray = 0;
  t->array = NULL;
  t->metatable = NULL;
  t->node = t->lastfree = (Node *)&no_nodes.node;
  return t;
}

void luaH_free(lua_State *L, Table *t) {
  if (has_nodes(t)) luaM_freemem(L, t->node, node_bytes(sizenode(t)));
  if (t->array) luaM_freearray(L, t->array - 1, capacity_of(t) + 1);
  luaM_free(L, t);
}

static TValue *add_node(lua_State *L, Table *t, const TValue *key) {
  if (!has_nodes(t)) reserve_nodes(L, t, 4);
  if (t->lastfree == gnode(t, sizenode(t))) reserve_nodes(L, t, 1);
  luaC_barrierback(L, obj2gco(t), key);
  return append_node(t, key);
}

static TValue *set_in_hash(lua_State *L, Table *t, const TValue *key) {
  Node *node = find_node(t, key);
  return node ? gval(node) : add_node(L, t, key);
}

static Table *unread_table(lua_State *L, uint32_t json) {
  Table *t = luaH_new(L);
  t->node = (Node *)&unread_nodes.node;
  t->lastfree = (Node *)(uintptr_t)json;
  return t;
}

/* Nothing here runs the collector or moves a stack, so it is safe in the middle of any lookup. */
__attribute__((noinline)) static void read_json(Table *t) {
  lua_State *L = main_state;
  size_t count;
  const Member *member = kh_members((uintptr_t)t->lastfree, &count);
  t->node = t->lastfree = (Node *)&no_nodes.node;
  if (count == 0) return;
  luaH_resize(L, t, member->key.bytes ? 0 : count, member->key.bytes ? count : 0);
  if (isblack(obj2gco(t))) luaC_barrierback_(L, obj2gco(t));
  for (; count > 0; count--, member++) {
    TValue key, *slot;
    if (member->key.bytes) {
      setsvalue(L, &key, luaS_newlstr(L, member->key.bytes, member->key.length));
      slot = set_in_hash(L, t, &key);
    } else {
      slot = &t->array[t->sizearray++];
    }
    const Datum *value = &member->value;
    switch (value->kind) {
    case DATUM_NIL: setnilvalue(slot); break;
    case DATUM_FALSE:
    case DATUM_TRUE: setbvalue(slot, value->kind == DATUM_TRUE); break;
    case DATUM_NUMBER: setnvalue(slot, value->number); break;
    case DATUM_STRING: setsvalue(L, slot, luaS_newlstr(L, value->text.bytes, value->text.length)); break;
    case DATUM_JSON: sethvalue(L, slot, unread_table(L, value->json)); break;
    }
  }
}

static Table *filled(Table *t) {
  if (t->node == &unread_nodes.node) read_json(t);
  return t;
}

const TValue *luaH_getstr(Table *t, TString *key) {
  for (Node *node = *bucket_of(filled(t), key->tsv.hash); node; node = gnext(node))
    if (ttisshrstring(gkey(node)) && rawtsvalue(gkey(node)) == key) return gval(node);
  return luaO_nilobject;
}

const TValue *luaH_get(Table *t, const TValue *key) {
  if (ttisshrstring(key)) return luaH_getstr(t, rawtsvalue(key));
  int index = index_of(key);
  if (index > 0 && index <= filled(t)->sizearray) return &t->array[index - 1];
  if ((index > 0 && index <= ALWAYS_IN_ARRAY) || ttisnil(key)) return luaO_nilobject;
  Node *node = find_node(filled(t), key);
  return node ? gval(node) : luaO_nilobject;
}

const TValue *luaH_getint(Table *t, int index) {
  TValue key;
  setnvalue(&key, index);
  return luaH_get(t, &key);
}

TValue *luaH_newkey(lua_State *L, Table *t, const TValue *key) {
  if (ttisnil(key)) luaG_runerror(L, "table index is nil");
  if (ttisnumber(key) && isnan(nvalue(key))) luaG_runerror(L, "table index is NaN");
  int index = index_of(key);
  if (index == 0 || index - t->sizearray > ALWAYS_IN_ARRAY) return add_node(L, t, key);
  luaH_resizearray(L, t, index);
  return &t->array[index - 1];
}

TValue *luaH_set(lua_State *L, Table *t, const TValue *key) {
  const TValue *slot = luaH_get(t, key);
  return slot != luaO_nilobject ? (TValue *)slot : luaH_newkey(L, t, key);
}

void luaH_setint(lua_State *L, Table *t, int index, TValue *value) {
  TValue key;
  setnvalue(&key, index);
  setobj2t(L, luaH_set(L, t, &key), value);
}

int luaH_getn(Table *t) {
  while (filled(t)->sizearray > 0 && ttisnil(&t->array[t->sizearray - 1])) t->sizearray--;
  return t->sizearray;
}

/* The node of a key that `next` gave, which the collector marks dead if its value was removed since. */
static Node *node_of_visited(const Table *t, const TValue *key) {
  Node *node = *bucket_of(t, hash_of(key));
  for (; node; node = gnext(node)) {
    bool was_key = ttisdeadkey(gkey(node)) && iscollectable(key) && deadvalue(gkey(node)) == gcvalue(key);
    if (was_key || luaV_rawequalobj(gkey(node), key)) break;
  }
  return node;
}

int luaH_next(lua_State *L, Table *t, StkId key) {
  int index = index_of(key);
  bool in_array = index > 0 && index <= filled(t)->sizearray;
  Node *node = in_array || ttisnil(key) ? NULL : node_of_visited(filled(t), key);
  /* An index that is in neither part was cut off the end of the array. */
  if (!node && index == 0 && !ttisnil(key)) luaG_runerror(L, "invalid key to 'next'");
  for (; !node && index < filled(t)->sizearray; index++) {
    if (ttisnil(&t->array[index])) continue;
    setnvalue(key, index + 1);
    setobj2s(L, key + 1, &t->array[index]);
    return 1;
  }
  for (node = node ? node + 1 : t->node; node < t->lastfree; node++) {
    if (ttisnil(gval(node))) continue;
    setobj2s(L, key, gkey(node));
    setobj2s(L, key + 1, gval(node));
    return 1;
  }
  return 0;
}
