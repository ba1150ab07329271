#include "frontend/lowering.h"

#include <clang/AST/RecordLayout.h>

namespace acclimate::frontend {

using llvm::dyn_cast;

Node Lowering::named(const clang::DeclRefExpr* reference) {
  const TypeId result = type(reference->getType());
  const TypeId pointer = type(context_.VoidPtrTy);
  if (const auto* callee = dyn_cast<clang::FunctionDecl>(reference->getDecl()))
    return make(NodeKind::Dereference, result, with_id(make(NodeKind::Function, pointer), function(callee)));
  if (const auto* binding = dyn_cast<clang::BindingDecl>(reference->getDecl());
      binding != nullptr && binding->getBinding() != nullptr)
    return bound(reference, binding);
  const auto* declared = dyn_cast<clang::VarDecl>(reference->getDecl());
  const std::string name = "`" + reference->getDecl()->getNameAsString() + "`";
  const auto hidden = [&](Node part, const std::string& what) {
    return make(NodeKind::Dereference, result,
                located(with_text(make(NodeKind::Opaque, pointer, std::move(part)), what), reference));
  };
  if (declared == nullptr)
    return hidden({}, "the object " + name);
  const VariableId id = variable(declared);
  if (declared->getTLSKind() != clang::VarDecl::TLS_None ||
      declared->hasAttr<clang::OMPThreadPrivateDeclAttr>())
    return hidden(make(NodeKind::Address, pointer, variable_node(id)), "the thread-local variable " + name);
  if (declared->hasAttr<clang::AliasAttr>() || declared->hasAttr<clang::AsmLabelAttr>())
    return hidden(make(NodeKind::Address, pointer, variable_node(id)), "the linker alias " + name);
  return stands_for(id, reference);
}

Node Lowering::bound(const clang::DeclRefExpr* reference, const clang::BindingDecl* binding) {
  const SourceRange declared = range(binding->getLocation());
  for (LoopId id = frame_.loop; id != no_id; id = program_.loops[id].parent)
    if (Loop& loop = program_.loops[id];
        loop.range.file != declared.file || declared.begin < loop.range.begin)
      loop.fixed_because = "Clang's OpenMP can't share the structured binding `" +
                           binding->getNameAsString() + "` that is declared before it; use a plain variable";
  const auto captured = frame_.locals.find(binding);
  return captured != frame_.locals.end() ? stands_for(captured->second, reference)
                                         : place(binding->getBinding());
}

Node Lowering::stands_for(VariableId id, const clang::DeclRefExpr* reference) {
  const TypeId result = type(reference->getType());
  Node node = variable_node(id);
  if (!program_.variables[id].is_reference)
    return node;
  const TypeId held = node.type;
  return make(NodeKind::Dereference, result,
              located(make(NodeKind::Load, held, located(std::move(node), reference)), reference));
}

Node Lowering::member(const clang::MemberExpr* expression) {
  const clang::Expr* base = expression->getBase();
  const auto* field = dyn_cast<clang::FieldDecl>(expression->getMemberDecl());
  if (field == nullptr || field->getParent()->isInvalidDecl()) {
    Node hidden =
        opaque(expression, "the static member `" + expression->getMemberDecl()->getNameAsString() + "`");
    if (const auto* shared = dyn_cast<clang::VarDecl>(expression->getMemberDecl()))
      hidden.children.push_back(
          make(NodeKind::Address, type(context_.VoidPtrTy), variable_node(variable(shared))));
    return make(NodeKind::Dereference, type(expression->getType()), std::move(hidden));
  }
  const TypeId record = type(context_.getRecordType(field->getParent()));
  Node object = expression->isArrow() ? make(NodeKind::Dereference, record, value(base)) : place(base);
  const bool loose = object.loose || field->getParent()->isUnion() || field->isBitField();
  // Neighbouring bit-fields share their memory, so touching one touches the whole record.
  Node node = with_text(
      make(NodeKind::Member, field->isBitField() ? record : type(field->getType()), std::move(object)),
      field->getNameAsString());
  node.value = field->isBitField() ? 0 : static_cast<std::int64_t>(context_.getFieldOffset(field) / 8);
  node.loose = loose;
  if (!field->getType()->isReferenceType())
    return node;
  const TypeId held = node.type;
  return make(NodeKind::Dereference, type(expression->getType()),
              located(make(NodeKind::Load, held, located(std::move(node), expression)), expression));
}

Node Lowering::to_base(const clang::CastExpr* expression, Node object) {
  const clang::QualType from = expression->getSubExpr()->getType();
  const clang::CXXRecordDecl* derived =
      from->isPointerType() ? from->getPointeeCXXRecordDecl() : from->getAsCXXRecordDecl();
  const bool upward = expression->getCastKind() == clang::CK_DerivedToBase ||
                      expression->getCastKind() == clang::CK_UncheckedDerivedToBase;
  for (const clang::CXXBaseSpecifier* base : expression->path()) {
    const TypeId pointer = type(context_.VoidPtrTy);
    if (!upward || base->isVirtual())
      return make(
          NodeKind::Dereference,
          type(from->isPointerType() ? expression->getType()->getPointeeType() : expression->getType()),
          located(
              with_text(make(NodeKind::Opaque, pointer, make(NodeKind::Address, pointer, std::move(object))),
                        "a virtual base or a downcast"),
              expression));
    object = make(NodeKind::Member, type(base->getType()), std::move(object));
    object.value = context_.getASTRecordLayout(derived)
                       .getBaseClassOffset(base->getType()->getAsCXXRecordDecl())
                       .getQuantity();
    derived = base->getType()->getAsCXXRecordDecl();
  }
  return object;
}

} // namespace acclimate::frontend
