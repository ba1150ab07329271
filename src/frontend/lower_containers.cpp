#include "frontend/lowering.h"

#include <algorithm>

namespace acclimate::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

bool points(clang::QualType written) {
  return written->isPointerType() || is_iterator(written);
}

bool is_sequence(clang::QualType written) {
  return !container_name(written).empty() || written->isConstantArrayType();
}

bool is_among(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

} // namespace

Node Lowering::container_data(Node object, clang::QualType written) {
  const Type& container = program_.types[type(written)];
  if (container.kind == TypeKind::Array)
    return make(NodeKind::Address, type(context_.VoidPtrTy), std::move(object));
  const Field field = container.fields.front();
  Node node = make(NodeKind::Load, field.type,
                   with_text(make(NodeKind::Member, field.type, std::move(object)), field.name));
  node.range = node.children[0].range = node[0][0].range;
  return node;
}

Node Lowering::container_size(Node object, clang::QualType written) {
  const Type container = program_.types[type(written)];
  if (const std::optional<std::int64_t> length = fixed_length(written);
      length || container.kind == TypeKind::Array) {
    Node count = integer(
        length ? *length : container.size / std::max<std::int64_t>(1, program_.types[container.element].size),
        context_.getSizeType());
    if (object.is(NodeKind::Variable))
      return count;
    return then(make(NodeKind::Address, type(context_.VoidPtrTy), std::move(object)), count);
  }
  const Field& field = container.fields.back();
  Node node = make(NodeKind::Load, field.type,
                   with_text(make(NodeKind::Member, field.type, std::move(object)), field.name));
  node.children[0].value = field.offset;
  node.range = node.children[0].range = node[0][0].range;
  return node;
}

Node Lowering::advanced(Node pointer, Node count, clang::QualType item, bool backwards) {
  Node bytes = size_of(item, {});
  if (backwards)
    bytes = with_text(make(NodeKind::Unary, type(context_.LongTy), std::move(bytes)), "-");
  return make(NodeKind::Advance, type(context_.getPointerType(item)), std::move(pointer), std::move(count),
              std::move(bytes));
}

Node Lowering::distance(Node from, Node to, clang::QualType item) {
  const TypeId wide = type(context_.LongTy);
  return with_text(make(NodeKind::Binary, wide,
                        with_text(make(NodeKind::Binary, wide, std::move(to), std::move(from)), "-"),
                        size_of(item, {})),
                   "/");
}

/// The members of standard containers that are plain address arithmetic, and `std::begin` and its like.
std::optional<Node> Lowering::container_call(const clang::CallExpr* expression, const std::string& name,
                                             Operands operands) {
  const bool by_pointer =
      isa<clang::CXXMemberCallExpr>(expression) && operands[0]->getType()->isPointerType();
  const clang::QualType written =
      by_pointer ? operands[0]->getType()->getPointeeType() : operands[0]->getType();
  if (!is_sequence(written))
    return std::nullopt;
  const clang::QualType item = element_type(written);
  const TypeId result = type(expression->getType());
  const auto object = [&] {
    return by_pointer ? located(make(NodeKind::Dereference, type(written), value(operands[0])), operands[0])
                      : place(operands[0]);
  };
  if (name == "operator[]")
    return advanced(container_data(object(), written), value(operands[1]), item);
  if (name == "at")
    return then(located(library_call("(at)", result), expression),
                advanced(container_data(object(), written), value(operands[1]), item));
  if (name == "size")
    return container_size(object(), written);
  if (name == "ssize")
    return make(NodeKind::Cast, result, container_size(object(), written));
  if (name == "empty")
    return with_text(
        make(NodeKind::Binary, result, container_size(object(), written), integer(0, context_.getSizeType())),
        "==");
  const bool gives_pointer = points(expression->getType());
  if (name == "front" || (gives_pointer && is_among(name, {"data", "begin", "cbegin"})))
    return container_data(object(), written);

  if (name == "back" || (gives_pointer && is_among(name, {"end", "cend"}))) {
    const Node whole = repeatable(object());
    Node end = advanced(container_data(whole, written), container_size(whole, written), item);
    return name == "back" ? advanced(std::move(end), integer(-1, context_.LongTy), item) : end;
  }
  if (container_name(written) == "span" && operands.size() > 1 &&
      is_among(name, {"first", "last", "subspan"}))
    return span_part(expression, name, repeatable(object()), written);
  if (!isa<clang::CXXMethodDecl>(expression->getDirectCallee()) || !is_plain_vector(written) ||
      !is_among(name, {"push_back", "emplace_back", "pop_back", "resize", "reserve", "assign", "clear",
                       "operator="}))
    return std::nullopt;
  std::optional<Node> change =
      vector_call("std::vector::" + name, written, operands.drop_front(), name != "emplace_back");
  if (!change)
    return std::nullopt;
  // Those that give a reference give the vector or its last element, which are then not followed.
  change->type = type(context_.VoidPtrTy);
  change->children.insert(change->children.begin(), make(NodeKind::Address, change->type, object()));
  return change;
}

Node Lowering::span_part(const clang::CallExpr* expression, const std::string& name, const Node& whole,
                         clang::QualType written) {
  const TypeId counts = type(context_.getSizeType());
  const auto rest = [&](Node part) {
    return with_text(make(NodeKind::Binary, counts, container_size(whole, written), std::move(part)), "-");
  };
  const auto view = [&](Node skipped, Node count) {
    return library_call("std::span::span", type(expression->getType()),
                        advanced(container_data(whole, written), std::move(skipped), element_type(written)),
                        std::move(count));
  };
  const Node first = repeatable(value(expression->getArg(0)));
  if (name != "subspan")
    return view(name == "first" ? integer(0, context_.LongTy) : rest(first), first);
  if (isa<clang::CXXDefaultArgExpr>(expression->getArg(1)))
    return view(first, rest(first));
  // A count of `std::dynamic_extent` means all the rest.
  const Node count = repeatable(value(expression->getArg(1)));
  Node is_rest = with_text(
      make(NodeKind::Binary, type(context_.BoolTy), count, integer(-1, context_.getSizeType())), "==");
  Node unknown =
      with_text(make(NodeKind::Opaque, no_id), "a `subspan` whose count may be `std::dynamic_extent`");
  return then(make(NodeKind::If, no_id, std::move(is_rest), located(std::move(unknown), expression), Node{}),
              view(first, count));
}

std::optional<Node> Lowering::make_span(const clang::CXXConstructExpr* expression) {
  const Operands operands(expression->getArgs(), expression->getNumArgs());
  const TypeId result = type(expression->getType());
  if (operands.size() == 1 && is_sequence(operands[0]->getType())) {
    const Node whole = repeatable(place(operands[0]));
    return library_call("std::span::span", result, container_data(whole, operands[0]->getType()),
                        container_size(whole, operands[0]->getType()));
  }
  if (operands.size() != 2 || !points(operands[0]->getType()))
    return std::nullopt;
  if (operands[1]->getType()->isIntegerType())
    return library_call("std::span::span", result, load(operands[0]), load(operands[1]));
  if (!points(operands[1]->getType()))
    return std::nullopt;
  const Node first = repeatable(load(operands[0]));
  return library_call("std::span::span", result, first,
                      distance(first, load(operands[1]), element_type(expression->getType())));
}

/// A call that makes or refills a vector from counts, elements, a range or another vector. Absent if it might
/// run the user's code, which the library would call unseen.
std::optional<Node> Lowering::vector_call(const std::string& name, clang::QualType written, Operands operands,
                                          bool takes_counts) {
  const clang::QualType item = element_type(written);
  const auto is_item = [&](clang::QualType given) {
    return context_.hasSameUnqualifiedType(given, item) ||
           (given->isArithmeticType() && (item->isArithmeticType() || is_complex(item)));
  };
  while (!operands.empty() && isa<clang::CXXDefaultArgExpr>(operands.back()))
    operands = operands.drop_back();
  const TypeId nothing = type(context_.VoidTy);
  Node call = library_call(name, type(written));
  if (!is_plain_element(item, context_))
    return std::nullopt;
  if (std::ranges::all_of(operands, [&](const clang::Expr* part) {
        return is_item(part->getType()) || (takes_counts && part->getType()->isIntegerType());
      })) {
    for (const clang::Expr* part : operands)
      call.children.push_back(load(part));
    return call;
  }
  if (!takes_counts)
    return std::nullopt;
  const auto reading = [&](Node first, Node count, clang::QualType read) {
    return located(
        library_call("std::vector::copy", nothing, std::move(first), std::move(count), size_of(read, {})),
        operands[0]);
  };
  const clang::QualType given = operands[0]->getType();
  if (operands.size() == 2 && points(given) && is_item(element_type(given))) {
    const Node first = repeatable(load(operands[0]));
    call.children.push_back(
        reading(first, distance(first, load(operands[1]), element_type(given)), element_type(given)));
  } else if (const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(operands[0])) {
    call.children.push_back(load(list->getSubExpr()));
  } else if (!context_.hasSameUnqualifiedType(given, written)) {
    return std::nullopt;
  } else if (operands[0]->isXValue()) {
    call.children.push_back(
        located(library_call("std::vector::move", nothing, address(operands[0])), operands[0]));
  } else {
    const Node source = repeatable(place(operands[0]));
    call.children.push_back(reading(container_data(source, given), container_size(source, given), item));
  }
  return operands.size() == 1 || points(given) ? std::optional(std::move(call)) : std::nullopt;
}

/// An iterator of a contiguous container is a pointer.
std::optional<Node> Lowering::iterator_call(const clang::CallExpr* expression, const std::string& name,
                                            Operands operands) {
  if (name == "operator+" && operands.size() == 2 && is_iterator(operands[1]->getType()))
    return advanced(load(operands[1]), load(operands[0]), element_type(operands[1]->getType()));
  const bool is_operator = isa<clang::CXXOperatorCallExpr>(expression);
  if (is_operator ? !is_iterator(operands[0]->getType()) : !points(operands[0]->getType()))
    return std::nullopt;
  const clang::QualType item = element_type(operands[0]->getType());
  const bool both = operands.size() == 2 && points(operands[1]->getType());
  if (!is_operator) {
    if (name == "distance" && both)
      return distance(load(operands[0]), load(operands[1]), item);
    if ((name == "next" || name == "prev") && operands.size() == 2 &&
        !isa<clang::CXXMemberCallExpr>(expression))
      return advanced(load(operands[0]), load(operands[1]), item, name == "prev");
    return std::nullopt;
  }
  const std::string sign = name.substr(std::string_view("operator").size());
  if (sign == "*" || sign == "->")
    return load(operands[0]);
  if (sign == "[]" || sign == "+" || (sign == "-" && !both))
    return advanced(load(operands[0]), load(operands[1]), item, sign == "-");
  if (sign == "-")
    return distance(load(operands[1]), load(operands[0]), item);
  if (is_among(sign, {"==", "!=", "<", "<=", ">", ">="}) && both)
    return with_text(make(NodeKind::Binary, type(context_.BoolTy), load(operands[0]), load(operands[1])),
                     sign);
  if (!is_among(sign, {"++", "--", "+=", "-="}))
    return std::nullopt;
  const bool by_one = sign[1] != '=';
  Node node = with_text(make(NodeKind::Update, type(operands[0]->getType()), place(operands[0]),
                             by_one ? integer(1, context_.IntTy) : load(operands[1]), size_of(item, {})),
                        sign.substr(0, 1));
  node.value = static_cast<int>(by_one && operands.size() == 2);
  return node;
}

} // namespace acclimate::frontend
