// What a lambda captures is passed to it as further arguments, so that its body is a function like any other.
#include "frontend/lowering.h"

namespace acclimate::frontend {
namespace {

using llvm::dyn_cast;

/// Whether the closure holds an address or a number that calls can't change.
bool holds_fixed_value(const clang::FieldDecl* field, const clang::LambdaCapture& capture) {
  const clang::QualType held = field->getType();
  const auto* closure = llvm::cast<clang::CXXRecordDecl>(field->getParent());
  return held->isReferenceType() || capture.getCaptureKind() == clang::LCK_This ||
         (closure->getLambdaCallOperator()->isConst() && !held.isVolatileQualified() &&
          (held->isArithmeticType() || held->isPointerType() || is_iterator(held)));
}

} // namespace

void Lowering::declare_captures(const clang::CXXRecordDecl* closure, std::vector<VariableId>& parameters) {
  for (const auto [field, capture] : llvm::zip(closure->fields(), closure->captures())) {
    const clang::QualType held = field->getType();
    const bool by_value = holds_fixed_value(field, capture);
    const clang::ValueDecl* original = capture.capturesVariable() ? capture.getCapturedVar() : nullptr;
    parameters.push_back(add_variable({
        .name = original != nullptr      ? original->getNameAsString()
                : capture.capturesThis() ? "this"
                                         : "",
        .type = type(by_value ? held : context_.getPointerType(held)),
        .storage = Storage::Captured,
        .declared = range(original != nullptr ? original->getLocation() : closure->getLocation()),
        .is_reference = original != nullptr && (!by_value || held->isReferenceType()),
    }));
    if (original != nullptr)
      frame_.locals[original] = parameters.back();
    else if (capture.capturesThis())
      frame_.self = parameters.back();
  }
}

Node Lowering::lambda(const clang::LambdaExpr* expression) {
  const clang::CXXMethodDecl* body = expression->getCallOperator();
  if (const clang::FunctionTemplateDecl* generic = body->getDescribedFunctionTemplate())
    walk_template(generic);
  else
    function(body);
  Node node = make(NodeKind::Aggregate, type(expression->getType()));
  for (const clang::Expr* captured : expression->capture_inits())
    node.children.push_back(captured != nullptr ? operand(captured) : Node{});
  return node;
}

/// A guard can't name a closure's members. So where a local variable holds one, its fixed values are kept in
/// variables too, which the analysis can trace back to those that were captured.
void Lowering::keep_captures(const clang::VarDecl* declared, Node& closure, Node& block) {
  const auto* made = dyn_cast<clang::LambdaExpr>(declared->getInit()->IgnoreUnlessSpelledInSource());
  if (made == nullptr || !declared->hasLocalStorage() || !closure.is(NodeKind::Aggregate) ||
      !context_.hasSameUnqualifiedType(declared->getType(), made->getType()) ||
      closure.children.size() != made->capture_size())
    return;
  const clang::CXXRecordDecl* record = made->getLambdaClass();
  for (auto [field, capture, part] : llvm::zip(record->fields(), record->captures(), closure.children)) {
    if (!holds_fixed_value(field, capture))
      continue;
    const VariableId kept =
        add_variable({.type = type(field->getType()), .declared = range(declared->getLocation())});
    block.children.push_back(
        with_id(make(NodeKind::Declare, no_id, std::exchange(part, load_variable(kept))), kept));
    block.children.back().range = range(declared->getSourceRange());
    frame_.kept_captures[{declared, field}] = kept;
  }
}

void Lowering::pass_captures(const clang::CXXRecordDecl* closure, const clang::Expr* object, Node& call) {
  const auto* reference = dyn_cast<clang::DeclRefExpr>(object->IgnoreParenImpCasts());
  for (const auto [field, capture] : llvm::zip(closure->fields(), closure->captures())) {
    if (const auto kept =
            frame_.kept_captures.find({reference != nullptr ? reference->getDecl() : nullptr, field});
        kept != frame_.kept_captures.end()) {
      call.children.push_back(load_variable(kept->second));
      continue;
    }
    const TypeId held = type(field->getType());
    Node member =
        located(make(NodeKind::Member, held,
                     make(NodeKind::Dereference, type(context_.getRecordType(closure)), repeatable(call[0]))),
                object);
    member.value = static_cast<std::int64_t>(context_.getFieldOffset(field) / 8);
    call.children.push_back(holds_fixed_value(field, capture)
                                ? make(NodeKind::Load, held, std::move(member))
                                : make(NodeKind::Address, type(context_.VoidPtrTy), std::move(member)));
  }
}

} // namespace acclimate::frontend
