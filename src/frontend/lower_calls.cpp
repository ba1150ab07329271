#include "frontend/lowering.h"

namespace acclimate::frontend {

using llvm::dyn_cast;
using llvm::isa;

bool is_trivial_assignment(const clang::Expr* expression) {
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(expression);
  return call != nullptr && call->getOperator() == clang::OO_Equal && call->getDirectCallee() != nullptr &&
         call->getDirectCallee()->isTrivial();
}

Node Lowering::aggregate(const clang::InitListExpr* expression) {
  if (expression->getNumInits() == 1 && expression->getType()->isScalarType())
    return operand(expression->getInit(0));
  Node node = make(NodeKind::Aggregate, type(expression->getType()));
  const auto add = [&](const clang::Expr* part) {
    // Tables of literals can be huge, and hold nothing to analyse.
    if (part != nullptr && !isa<clang::IntegerLiteral, clang::FloatingLiteral, clang::ImplicitValueInitExpr>(
                               part->IgnoreParenImpCasts()))
      node.children.push_back(operand(part));
  };
  std::ranges::for_each(expression->inits(), add);
  add(expression->getArrayFiller());
  return node;
}

Node Lowering::construct(const clang::CXXConstructExpr* expression) {
  const clang::CXXConstructorDecl* constructor = expression->getConstructor();
  if (constructor->isTrivial())
    return expression->getNumArgs() == 1 ? load(expression->getArg(0))
                                         : make(NodeKind::Aggregate, type(expression->getType()));
  function(constructor);
  return opaque(expression,
                "the constructor of `" + constructor->getParent()->getQualifiedNameAsString() + "`");
}

Node Lowering::lambda(const clang::LambdaExpr* expression) {
  const clang::CXXMethodDecl* body = expression->getCallOperator();
  if (const clang::FunctionTemplateDecl* generic = body->getDescribedFunctionTemplate())
    walk_template(generic);
  else
    function(body);
  Node node = with_text(make(NodeKind::Opaque, type(expression->getType())), "a lambda");
  for (const clang::Expr* captured : expression->capture_inits())
    if (captured != nullptr)
      node.children.push_back(operand(captured));
  return node;
}

Node Lowering::call(const clang::CallExpr* expression) {
  const TypeId result = type(expression->isGLValue() ? context_.VoidPtrTy : expression->getType());
  if (is_trivial_assignment(expression))
    return make(NodeKind::Assign, type(expression->getType()), place(expression->getArg(0)),
                load(expression->getArg(1)));
  if (std::optional<Node> known = standard_call(expression))
    return std::move(*known);

  Node node = make(NodeKind::Call, result);
  const auto* on_object = dyn_cast<clang::CXXMemberCallExpr>(expression);
  const clang::FunctionDecl* callee = expression->getDirectCallee();
  if (callee == nullptr)
    return opaque(expression, "a call through a function pointer");
  const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
  if (on_object != nullptr && on_object->getImplicitObjectArgument() != nullptr)
    node.children.push_back(operand(on_object->getImplicitObjectArgument()));
  for (const clang::Expr* argument : expression->arguments())
    node.children.push_back(operand(argument));
  node.id = function(callee);
  if (method != nullptr && method->isVirtual()) {
    node.kind = NodeKind::Opaque;
    node.text = "the virtual call to `" + program_.functions[node.id].name + "`";
  } else if (method != nullptr && method->getParent()->isLambda() &&
             method->getParent()->capture_size() > 0) {
    node.kind = NodeKind::Opaque;
    node.text = "a call to a lambda that captures";
  }
  return node;
}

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
  if (container.kind == TypeKind::Array) {
    const Node count =
        integer(container.size / std::max<std::int64_t>(1, program_.types[container.element].size),
                context_.getSizeType());
    return with_text(make(NodeKind::Binary, count.type,
                          make(NodeKind::Address, type(context_.VoidPtrTy), std::move(object)), count),
                     ",");
  }
  const Field& field = container.fields.back();
  Node node = make(NodeKind::Load, field.type,
                   with_text(make(NodeKind::Member, field.type, std::move(object)), field.name));
  node.children[0].value = field.offset;
  node.range = node.children[0].range = node[0][0].range;
  return node;
}

Node Lowering::element(Node pointer, Node index, clang::QualType element_type) {
  return make(NodeKind::Dereference, type(element_type),
              make(NodeKind::Advance, type(context_.getPointerType(element_type)), std::move(pointer),
                   std::move(index), size_of(element_type, {})));
}

/// The members of standard containers that are plain address arithmetic.
std::optional<Node> Lowering::standard_call(const clang::CallExpr* expression) {
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(expression->getDirectCallee());
  if (method == nullptr || !method->isInstance())
    return std::nullopt;
  const clang::QualType written = context_.getRecordType(method->getParent());
  if (container_name(written).empty())
    return std::nullopt;
  const auto* on_object = dyn_cast<clang::CXXMemberCallExpr>(expression);
  const clang::Expr* target =
      on_object != nullptr ? on_object->getImplicitObjectArgument() : expression->getArg(0);
  const auto object = [&] {
    return target->getType()->isPointerType()
               ? located(make(NodeKind::Dereference, type(written), value(target)), target)
               : place(target);
  };
  const std::string name = method->getNameAsString();
  if (name == "size")
    return container_size(object(), written);
  if (name == "data")
    return container_data(object(), written);
  if (name != "operator[]")
    return std::nullopt;
  Node item = element(container_data(object(), written),
                      value(expression->getArg(expression->getNumArgs() - 1)), expression->getType());
  return std::move(item.children.front());
}

} // namespace acclimate::frontend
