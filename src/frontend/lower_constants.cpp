#include "frontend/lowering.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace acclimate::frontend {
namespace {

using llvm::dyn_cast;

/// The type as written, without the wrappers that don't change it.
clang::TypeLoc stripped(clang::TypeLoc written) {
  while (!written.isNull()) {
    if (const auto alias = written.getAs<clang::TypedefTypeLoc>()) {
      const clang::TypeSourceInfo* source = alias.getTypedefNameDecl()->getTypeSourceInfo();
      written = source != nullptr ? source->getTypeLoc() : clang::TypeLoc();
    } else if (written.getAs<clang::QualifiedTypeLoc>() || written.getAs<clang::ParenTypeLoc>() ||
               written.getAs<clang::ElaboratedTypeLoc>() || written.getAs<clang::AdjustedTypeLoc>() ||
               written.getAs<clang::ReferenceTypeLoc>()) {
      written = written.getNextTypeLoc();
    } else {
      break;
    }
  }
  return written;
}

clang::TypeLoc element_of(clang::TypeLoc written) {
  written = stripped(written);
  const bool has_element =
      !written.isNull() && (written.getAs<clang::ArrayTypeLoc>() || written.getAs<clang::PointerTypeLoc>());
  return has_element ? written.getNextTypeLoc() : clang::TypeLoc();
}

/// Where the expression's type is written, if that can be told.
clang::TypeLoc written_type(const clang::Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  const clang::ValueDecl* named = nullptr;
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(expression))
    named = reference->getDecl();
  else if (const auto* member = dyn_cast<clang::MemberExpr>(expression))
    named = member->getMemberDecl();
  else if (const auto* cast = dyn_cast<clang::ExplicitCastExpr>(expression))
    return cast->getTypeInfoAsWritten()->getTypeLoc();
  else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(expression))
    return element_of(written_type(subscript->getBase()));
  const auto* declarator = llvm::dyn_cast_or_null<clang::DeclaratorDecl>(named);
  const clang::TypeSourceInfo* source = declarator != nullptr ? declarator->getTypeSourceInfo() : nullptr;
  return source != nullptr ? source->getTypeLoc() : clang::TypeLoc();
}

/// The declaration that the expression reads, if its value is fixed outside `function`.
const clang::NamedDecl* constant_declaration(const clang::Expr* expression,
                                             const clang::DeclContext* function) {
  if (const auto* parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(expression))
    return parameter->getParameter();
  const auto* reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenLValueCasts());
  if (reference == nullptr)
    return nullptr;
  const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl());
  const bool fixed = variable != nullptr
                         ? variable->isFileVarDecl() || (reference->isNonOdrUse() == clang::NOUR_Constant &&
                                                         variable->getParentFunctionOrMethod() != function)
                         : llvm::isa<clang::EnumConstantDecl>(reference->getDecl());
  return fixed ? reference->getDecl() : nullptr;
}

} // namespace

Node Lowering::integer(std::int64_t number, clang::QualType written) {
  Node node = make(NodeKind::Integer, type(written));
  node.value = number;
  return node;
}

/// The outermost object-like macro of the user's whose whole expansion is this expression, if any.
std::string Lowering::macro_name(const clang::Expr* expression) {
  clang::SourceLocation first = expression->getBeginLoc();
  clang::SourceLocation last = expression->getEndLoc();
  for (clang::SourceLocation first_use, last_use; sources_.isMacroArgExpansion(first, &first_use) &&
                                                  sources_.isMacroArgExpansion(last, &last_use) &&
                                                  first_use == last_use;) {
    first = sources_.getImmediateSpellingLoc(first);
    last = sources_.getImmediateSpellingLoc(last);
  }
  std::set<clang::SourceLocation> opened;
  for (clang::SourceLocation use;
       first.isMacroID() && sources_.isAtStartOfImmediateMacroExpansion(first, &use); first = use)
    if (sources_.isMacroBodyExpansion(first) && !sources_.isInSystemMacro(first))
      opened.insert(use);

  // An object-like macro's use is one token, so it both opens and closes the expansion.
  const clang::LangOptions& language = context_.getLangOpts();
  std::string name;
  for (clang::SourceLocation use; last.isMacroID(); last = use) {
    const unsigned length =
        clang::Lexer::MeasureTokenLength(sources_.getSpellingLoc(last), sources_, language);
    if (length == 0 ||
        !sources_.isAtEndOfImmediateMacroExpansion(last.getLocWithOffset(static_cast<int>(length)), &use))
      break;
    llvm::SmallString<32> buffer;
    if (opened.contains(use))
      name = clang::Lexer::getSpelling(sources_.getSpellingLoc(use), buffer, sources_, language).str();
  }
  return name.starts_with("__") ? "" : name;
}

/// Constants keep their names, so that a proof can hold for whatever value they are given later.
std::optional<Node> Lowering::constant(const clang::Expr* expression) {
  if (!expression->isPRValue() || expression->isValueDependent() || expression->containsErrors() ||
      !program_.types[type(expression->getType())].is_integer())
    return std::nullopt;
  // A conversion has its operand's range, but not the value that the name stands for.
  const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(expression);
  if (conversion != nullptr && conversion->getCastKind() != clang::CK_LValueToRValue)
    return std::nullopt;
  std::string name = expression->getExprLoc().isMacroID() ? macro_name(expression) : "";
  if (!name.empty() &&
      !llvm::isa<clang::IntegerLiteral, clang::ParenExpr, clang::DeclRefExpr>(expression->IgnoreImpCasts()))
    name = "(" + name + ")";
  const clang::NamedDecl* declared = constant_declaration(expression, frame_.declaration);
  const bool literal = llvm::isa<clang::IntegerLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr,
                                 clang::ConstantExpr, clang::UnaryExprOrTypeTraitExpr, clang::OffsetOfExpr,
                                 clang::TypeTraitExpr, clang::SizeOfPackExpr>(expression);
  clang::Expr::EvalResult result;
  if ((name.empty() && declared == nullptr && !literal) || !expression->EvaluateAsInt(result, context_))
    return std::nullopt;
  const auto* reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenLValueCasts());
  if (name.empty() && declared != nullptr && is_users(declared) &&
      (reference == nullptr || !reference->hasQualifier())) {
    // A function's own constant is code like any other, and may not be in scope where a guard stands.
    name = reference != nullptr && declared->getParentFunctionOrMethod() != nullptr
               ? ""
               : declared->getNameAsString();
  }
  const llvm::APSInt& number = result.Val.getInt();
  return with_text(
      integer(number.isSigned() ? number.getSExtValue() : static_cast<std::int64_t>(number.getZExtValue()),
              expression->getType()),
      name);
}

Node Lowering::stride(const clang::Expr* pointer) {
  return size_of(pointer->getType()->getPointeeType(), element_of(written_type(pointer)));
}

Node Lowering::size_of(clang::QualType sized, clang::TypeLoc written) {
  const TypeId wide = type(context_.LongTy);
  const clang::ArrayType* array = context_.getAsArrayType(sized);
  if (array == nullptr)
    return integer(std::max<std::int64_t>(1, program_.types[type(sized)].size), context_.LongTy);

  Node extent = with_text(make(NodeKind::Opaque, wide), "an array of unknown length");
  if (const auto* fixed = dyn_cast<clang::ConstantArrayType>(array)) {
    extent = integer(fixed->getSExtSize(), context_.LongTy);
    written = stripped(written);
    const auto spelled = written.isNull() ? clang::ArrayTypeLoc() : written.getAs<clang::ArrayTypeLoc>();
    const clang::Expr* length = spelled ? spelled.getSizeExpr() : nullptr;
    clang::Expr::EvalResult result;
    if (length != nullptr && !length->isValueDependent() && length->EvaluateAsInt(result, context_) &&
        result.Val.getInt() == extent.value) {
      Node symbolic = value(length->IgnoreImplicit()->isPRValue() ? length->IgnoreImplicit() : length);
      if (!any_node(symbolic, [](const Node& part) {
            return part.is_place() || part.kind >= NodeKind::Assign || part.is(NodeKind::Literal);
          }))
        extent = std::move(symbolic);
    }
  } else if (const auto* varying = dyn_cast<clang::VariableArrayType>(array);
             varying != nullptr && varying->getSizeExpr() != nullptr) {
    if (const auto held = frame_.extents.find(varying->getSizeExpr()); held != frame_.extents.end())
      extent = load_variable(held->second);
  }
  return with_text(make(NodeKind::Binary, wide, make(NodeKind::Cast, wide, std::move(extent)),
                        size_of(array->getElementType(), element_of(written))),
                   "*");
}

} // namespace acclimate::frontend
