// The order graph. Terms that are compared with each other are its vertices, whatever is inside
// them, and "at most" is its edges. A query is infeasible if a cycle has a strict edge, or joins
// terms that must differ, or joins bytes whose domains have nothing in common.
#include "solver/path.h"
#include "solver/stages/one_byte.h"
#include "solver/stages/stages.h"

enum { MOST_VERTICES = 64 };
enum { UNSIGNED_ORDER, SIGNED_ORDER, ORDERS };

typedef uint64_t vertex_set;

struct graph {
  struct solver *solver;
  unsigned count;
  bool has_order[ORDERS], has_equality;
  vertex_set constants, bytes;
  struct vertex {
    term_t term;
    vertex_set at_most[ORDERS], below[ORDERS], differs;
  } vertices[MOST_VERTICES];
};

static vertex_set only(unsigned vertex) { return (vertex_set)1 << vertex; }
static unsigned first_of(vertex_set set) { return (unsigned)__builtin_ctzll(set); }

static unsigned vertex_of(struct graph *graph, term_t term) {
  struct slots *places = &graph->solver->visited;
  if (slots_have(places, term))
    return slots_get(places, term);
  unsigned vertex = graph->count++;
  const struct term_node *node = term_node(graph->solver->terms, term);
  slots_put(places, term, vertex);
  graph->vertices[vertex] = (struct vertex){.term = term, .at_most = {only(vertex), only(vertex)}};
  if (node->op == TERM_CONSTANT && node->width <= 64)
    graph->constants |= only(vertex);
  if (node->op == TERM_INPUT)
    graph->bytes |= only(vertex);
  return vertex;
}

static void add_order(struct graph *graph, unsigned order, unsigned a, unsigned b, bool strict) {
  graph->vertices[a].at_most[order] |= only(b);
  graph->vertices[a].below[order] |= strict ? only(b) : 0;
}

static void add_condition(struct graph *graph, term_t condition) {
  const struct term_node *node = term_node(graph->solver->terms, condition);
  bool holds = node->op != TERM_NOT;
  if (!holds)
    node = term_node(graph->solver->terms, node->operands[0]);
  if (node->op != TERM_EQ && node->op != TERM_ULT && node->op != TERM_SLT)
    return;
  unsigned a = vertex_of(graph, node->operands[0]), b = vertex_of(graph, node->operands[1]);
  if (node->op != TERM_EQ) {
    unsigned order = node->op == TERM_SLT ? SIGNED_ORDER : UNSIGNED_ORDER;
    graph->has_order[order] = true;
    add_order(graph, order, holds ? a : b, holds ? b : a, holds);
  } else if (holds) {
    graph->has_equality = true;
    for (unsigned order = 0; order < ORDERS; order++) {
      add_order(graph, order, a, b, false);
      add_order(graph, order, b, a, false);
    }
  } else {
    graph->vertices[a].differs |= only(b);
  }
}

static void order_constants(struct graph *graph, unsigned order) {
  const struct terms *terms = graph->solver->terms;
  for (vertex_set as = graph->constants; as; as &= as - 1)
    for (vertex_set bs = graph->constants; bs; bs &= bs - 1) {
      const struct term_node *a = term_node(terms, graph->vertices[first_of(as)].term);
      const struct term_node *b = term_node(terms, graph->vertices[first_of(bs)].term);
      uint64_t bias = order == SIGNED_ORDER ? width_sign(a->width) : 0;
      if (a->width == b->width && (a->value ^ bias) < (b->value ^ bias))
        add_order(graph, order, first_of(as), first_of(bs), true);
    }
}

// A sum with a constant is above or below the term it adds to, if the path shows it cannot wrap.
static void order_sums(struct graph *graph, unsigned order) {
  const struct solver *solver = graph->solver;
  for (unsigned sum = 0; sum < graph->count; sum++) {
    const struct term_node *node = term_node(solver->terms, graph->vertices[sum].term);
    if (node->op != TERM_ADD || node->width > 64 ||
        !slots_have(&solver->visited, node->operands[0]) ||
        !term_is_constant(solver->terms, node->operands[1]))
      continue;
    const struct fact *fact = facts_find(solver->query.path->facts, node->operands[0]);
    uint64_t addend = term_constant_value(solver->terms, node->operands[1]);
    if (!fact || !addend)
      continue;
    uint64_t least = order == SIGNED_ORDER ? width_sign(node->width) : 0;
    unsigned base = slots_get(&solver->visited, node->operands[0]);
    if (arc_within(fact->arc, arc_between(least, least - 1 - addend, node->width), node->width))
      add_order(graph, order, base, sum, true);
    if (arc_within(fact->arc, arc_between(least - addend, least - 1, node->width), node->width))
      add_order(graph, order, sum, base, true);
  }
}

static void close_transitively(struct graph *graph, unsigned order) {
  for (unsigned via = 0; via < graph->count; via++) {
    vertex_set beyond = graph->vertices[via].at_most[order];
    for (unsigned from = 0; from < graph->count; from++) {
      vertex_set *reach = &graph->vertices[from].at_most[order];
      *reach |= beyond & -(*reach >> via & 1);
    }
  }
}

// The vertices on a cycle with this one, which must all be equal to it.
static vertex_set equals_of(const struct graph *graph, unsigned order, unsigned vertex) {
  vertex_set equals = 0;
  for (vertex_set rest = graph->vertices[vertex].at_most[order]; rest; rest &= rest - 1)
    if (graph->vertices[first_of(rest)].at_most[order] & only(vertex))
      equals |= only(first_of(rest));
  return equals;
}

static bool share_a_value(const struct graph *graph, vertex_set bytes) {
  struct solver *solver = graph->solver;
  struct byte_set common = byte_set_not((struct byte_set){0});
  struct truth goal;
  bool goal_is_on_one_byte = one_byte_truth(solver, query_goal(&solver->query), &goal);
  for (; bytes; bytes &= bytes - 1) {
    term_t term = graph->vertices[first_of(bytes)].term;
    uint32_t input = node_input_index(term_node(solver->terms, term));
    domain_t domain = path_domain(solver->query.path, input);
    common = byte_set_and(common, domain_at(&solver->domains, domain)->set);
    if (goal_is_on_one_byte && goal.input == input)
      common = byte_set_and(common, goal.set);
  }
  return !byte_set_is_empty(common);
}

static bool is_contradictory(struct graph *graph, unsigned order) {
  order_constants(graph, order);
  order_sums(graph, order);
  close_transitively(graph, order);
  for (unsigned at = 0; at < graph->count; at++) {
    const struct vertex *vertex = &graph->vertices[at];
    vertex_set equals = equals_of(graph, order, at), bytes = equals & graph->bytes;
    if (equals & (vertex->below[order] | vertex->differs))
      return true;
    if (bytes & (bytes - 1) && first_of(bytes) == at && !share_a_value(graph, bytes))
      return true;
  }
  return false;
}

enum answer order_refute(struct solver *solver) {
  const struct query *query = &solver->query;
  struct graph graph;
  graph.solver = solver;
  graph.count = 0;
  graph.constants = graph.bytes = 0;
  graph.has_equality = graph.has_order[UNSIGNED_ORDER] = graph.has_order[SIGNED_ORDER] = false;
  slots_reset(&solver->visited);
  for (size_t i = 0; i < query->conditions.count && graph.count + 2 <= MOST_VERTICES; i++)
    add_condition(&graph, query->conditions.at[i]);
  if (graph.has_equality && !graph.has_order[SIGNED_ORDER])
    graph.has_order[UNSIGNED_ORDER] = true;
  for (unsigned order = 0; order < ORDERS; order++)
    if (graph.has_order[order] && is_contradictory(&graph, order))
      return ANSWER_INFEASIBLE;
  return ANSWER_UNKNOWN;
}
