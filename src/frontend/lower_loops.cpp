#include "frontend/lowering.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace acclimate::frontend {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

const clang::Stmt* body_of(const clang::Stmt* loop) {
  if (const auto* repeated = dyn_cast<clang::DoStmt>(loop))
    return repeated->getBody();
  const clang::Stmt* last = nullptr;
  for (const clang::Stmt* child : loop->children())
    last = child;
  return last;
}

/// Clang's range leaves out the semicolon that ends most statements.
bool ends_in_semicolon(const clang::Stmt* statement) {
  while (true) {
    if (isa<clang::CompoundStmt, clang::NullStmt, clang::DeclStmt, clang::CXXTryStmt>(statement))
      return false;
    if (!isa<clang::IfStmt, clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt, clang::SwitchStmt,
             clang::SwitchCase, clang::LabelStmt, clang::AttributedStmt>(statement))
      return true;
    const clang::Stmt* last = nullptr;
    for (const clang::Stmt* child : statement->children())
      last = child != nullptr ? child : last;
    if (last == nullptr)
      return false;
    statement = last;
  }
}

bool names(const clang::Expr* expression, const clang::Decl* variable) {
  const auto* reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreImpCasts());
  return reference != nullptr && reference->getDecl() == variable;
}

const clang::CXXOperatorCallExpr* overloaded_operator(const clang::Stmt* statement) {
  const auto* expression = dyn_cast_or_null<clang::Expr>(statement);
  return expression != nullptr ? dyn_cast<clang::CXXOperatorCallExpr>(expression->IgnoreImplicit()) : nullptr;
}

bool steps_iterator(const clang::ForStmt* loop, const clang::VarDecl* index) {
  const clang::CXXOperatorCallExpr* step = overloaded_operator(loop->getInc());
  if (step == nullptr || step->getOperator() == clang::OO_Equal || !names(step->getArg(0), index) ||
      loop->getCond() == nullptr)
    return false;
  if (const auto* test = dyn_cast<clang::CXXRewrittenBinaryOperator>(loop->getCond()->IgnoreImplicit()))
    return names(test->getLHS(), index) || names(test->getRHS(), index);
  const clang::CXXOperatorCallExpr* test = overloaded_operator(loop->getCond());
  return test != nullptr && test->getNumArgs() == 2 &&
         (names(test->getArg(0), index) || names(test->getArg(1), index));
}

const clang::VarDecl* started_index(const clang::Stmt* start) {
  if (const auto* declared = dyn_cast_or_null<clang::DeclStmt>(start)) {
    const auto* index =
        declared->isSingleDecl() ? dyn_cast<clang::VarDecl>(declared->getSingleDecl()) : nullptr;
    return index != nullptr && index->hasInit() && index->getInitStyle() == clang::VarDecl::CInit &&
                   !isa<clang::InitListExpr>(index->getInit()->IgnoreImplicit())
               ? index
               : nullptr;
  }
  const auto* assigned = dyn_cast_or_null<clang::BinaryOperator>(start);
  const auto* target = assigned != nullptr && assigned->getOpcode() == clang::BO_Assign
                           ? dyn_cast<clang::DeclRefExpr>(assigned->getLHS())
                           : nullptr;
  if (const auto* call = overloaded_operator(start);
      call != nullptr && call->getOperator() == clang::OO_Equal)
    target = dyn_cast<clang::DeclRefExpr>(call->getArg(0));
  return target != nullptr ? dyn_cast<clang::VarDecl>(target->getDecl()) : nullptr;
}

/// Compilers match OpenMP's loop form on the syntax: even parentheses around the index break it.
bool has_openmp_form(const clang::ForStmt* loop) {
  const clang::VarDecl* index = started_index(loop->getInit());
  if (index != nullptr && is_iterator(index->getType()))
    return steps_iterator(loop, index);
  const auto* test = dyn_cast_or_null<clang::BinaryOperator>(loop->getCond());
  if (index == nullptr || test == nullptr || index->getType()->isEnumeralType() ||
      !(names(test->getLHS(), index) || names(test->getRHS(), index)))
    return false;
  if (const auto* step = dyn_cast_or_null<clang::UnaryOperator>(loop->getInc()))
    return names(step->getSubExpr(), index);
  const auto* step = dyn_cast_or_null<clang::BinaryOperator>(loop->getInc());
  if (step == nullptr || !names(step->getLHS(), index))
    return false;
  const auto* sum = dyn_cast<clang::BinaryOperator>(step->getRHS()->IgnoreImpCasts());
  return step->isCompoundAssignmentOp() ||
         (sum != nullptr && (names(sum->getLHS(), index) || names(sum->getRHS(), index)));
}

} // namespace

Node Lowering::loop(const clang::Stmt* statement, bool in_block) {
  const LoopId id = list_loop(statement, in_block);
  const LoopId outer = std::exchange(frame_.loop, id != no_id ? id : frame_.loop);
  const auto test = [&](const clang::DeclStmt* declared, const clang::Expr* condition) {
    if (condition == nullptr)
      return integer(1, context_.IntTy);
    Node start = this->statement(declared);
    Node tested = value(condition);
    const TypeId result = tested.type;
    return declared == nullptr
               ? std::move(tested)
               : with_text(make(NodeKind::Binary, result, std::move(start), std::move(tested)), ",");
  };
  Node node = make(NodeKind::While, no_id, Node{}, Node{}, Node{}, Node{});
  if (const auto* ranged = dyn_cast<clang::CXXForRangeStmt>(statement)) {
    node = range_loop(ranged);
  } else {
    if (const auto* counted = dyn_cast<clang::ForStmt>(statement)) {
      node.kind = NodeKind::For;
      node.value = static_cast<int>(has_openmp_form(counted));
      if (id != no_id && node.value == 1 && overloaded_operator(counted->getInit()) != nullptr)
        program_.loops[id].fixed_because = "Clang's OpenMP miscompiles an iterator that is declared before "
                                           "its loop; declare it in the header";
      node.children[0] = this->statement(counted->getInit());
      node.children[1] = test(counted->getConditionVariableDeclStmt(), counted->getCond());
      node.children[2] = this->statement(counted->getInc());
    } else if (const auto* tested = dyn_cast<clang::WhileStmt>(statement)) {
      node.children[1] = test(tested->getConditionVariableDeclStmt(), tested->getCond());
    } else {
      node.value = 1;
      node.children[1] = test(nullptr, llvm::cast<clang::DoStmt>(statement)->getCond());
    }
    node.children[3] = this->statement(body_of(statement));
  }
  Node& repeated = node.is_loop() ? node : node.children.back();
  repeated.id = id;
  repeated.range = range(statement->getSourceRange());
  frame_.loop = outer;
  return node;
}

/// Over an array or a known container this is a counted loop; over anything else, a loop on iterators.
Node Lowering::range_loop(const clang::CXXForRangeStmt* statement) {
  Node block = make(NodeKind::Block, no_id, this->statement(statement->getInit()));
  const clang::Expr* items = statement->getRangeInit();
  const clang::QualType written = items->getType();
  if (statement->getBeginStmt() == nullptr || !items->isLValue() ||
      (container_name(written).empty() && !written->isConstantArrayType())) {
    for (const clang::Stmt* part :
         {statement->getRangeStmt(), statement->getBeginStmt(), statement->getEndStmt()})
      block.children.push_back(this->statement(part));
    Node test = statement->getCond() != nullptr ? value(statement->getCond()) : integer(1, context_.IntTy);
    Node step = this->statement(statement->getInc());
    Node item = this->statement(statement->getLoopVarStmt());
    block.children.push_back(
        make(NodeKind::For, no_id, Node{}, std::move(test), std::move(step),
             make(NodeKind::Block, no_id, std::move(item), this->statement(statement->getBody()))));
    return block;
  }

  Node start = address(items);
  const bool repeatable =
      start.spelled && !any_node(start, [](const Node& part) { return part.kind >= NodeKind::Assign; });
  // A span is followed only while its address is not taken.
  const Node span = container_name(written) == "span" && start[0].is(NodeKind::Variable) ? start[0] : Node{};
  const VariableId whole = add_variable({.name = repeatable ? "(" + program_.text_of(start.range) + ")" : "",
                                         .type = type(context_.getPointerType(written)),
                                         .is_reference = true});
  if (span.is(NodeKind::Nothing))
    block.children.push_back(
        located(with_id(make(NodeKind::Declare, no_id, std::move(start)), whole), statement));
  const auto object = [&] {
    return span.is(NodeKind::Variable)
               ? span
               : located(make(NodeKind::Dereference, type(written), load_variable(whole)), items);
  };

  const TypeId wide = type(context_.LongTy);
  const VariableId index = add_variable({.type = wide});
  const auto* begin = llvm::cast<clang::VarDecl>(statement->getBeginStmt()->getSingleDecl());
  const clang::QualType item = element_type(written);
  frame_.range_elements[begin] =
      located(make(NodeKind::Dereference, type(item),
                   advanced(container_data(object(), written), load_variable(index), item)),
              items);
  Node declared = this->statement(statement->getLoopVarStmt());
  Node counted = make(
      NodeKind::For, no_id, with_id(make(NodeKind::Declare, no_id, integer(0, context_.LongTy)), index),
      with_text(make(NodeKind::Binary, type(context_.BoolTy), load_variable(index),
                     make(NodeKind::Cast, wide, container_size(object(), written))),
                "<"),
      with_text(make(NodeKind::Update, wide, variable_node(index), integer(1, context_.LongTy), Node{}), "+"),
      make(NodeKind::Block, no_id, std::move(declared), this->statement(statement->getBody())));
  counted.value = static_cast<int>(statement->getInit() == nullptr && repeatable);
  block.children.push_back(std::move(counted));
  return block;
}

std::optional<SourceRange> Lowering::whole_statement(const clang::Stmt* statement) {
  const clang::LangOptions& language = context_.getLangOpts();
  const clang::SourceLocation first = statement->getBeginLoc();
  const clang::SourceLocation last = statement->getEndLoc();
  SourceRange whole = range(statement->getSourceRange());
  if (whole.file == no_id || whole.end == whole.begin ||
      (first.isMacroID() && !clang::Lexer::isAtStartOfMacroExpansion(first, sources_, language)) ||
      (last.isMacroID() && !clang::Lexer::isAtEndOfMacroExpansion(last, sources_, language)))
    return std::nullopt;
  const std::string& text = program_.files[whole.file].text;
  const std::size_t next = skip_blanks(text, whole.end);
  if (ends_in_semicolon(statement)) {
    if (next >= text.size() || text[next] != ';')
      return std::nullopt;
    whole.end = static_cast<std::uint32_t>(next + 1);
  }
  return whole;
}

LoopId Lowering::list_loop(const clang::Stmt* statement, bool in_block) {
  const clang::SourceLocation keyword = statement->getBeginLoc();
  Loop loop{.range = range(statement->getSourceRange()),
            .parent = frame_.loop,
            .fixed_because = frame_.fixed_because};
  // `do { ... } while (0)` in a macro is punctuation, and a library macro's loop is not the user's.
  if (loop.range.file == no_id || frame_.declaration == nullptr || sources_.isInSystemMacro(keyword) ||
      (keyword.isMacroID() && isa<clang::DoStmt>(statement)))
    return no_id;
  loop.function = frame_.id != no_id ? program_.functions[frame_.id].name
                                     : frame_.declaration->getQualifiedNameAsString();
  const clang::LangOptions& language = context_.getLangOpts();
  loop.admits_declaration =
      frame_.id == no_id || (in_block && !frame_.jumps && (language.C99 || language.CPlusPlus));

  // A macro may use its argument twice, or not as a statement.
  const std::optional<SourceRange> whole =
      sources_.isMacroArgExpansion(keyword) ? std::nullopt : whole_statement(statement);
  if (whole)
    loop.range = *whole;
  if (loop.fixed_because.empty())
    loop.fixed_because =
        whole ? directive_in_the_way(program_.files[whole->file].text, directives(whole->file), whole->begin,
                                     whole->end)
              : "it is only part of a macro, so no directive can stand before it; write the loop out";
  if (const std::optional<SourceRange> body = whole_statement(body_of(statement));
      whole && body && body->begin > whole->begin)
    loop.body = *body;
  return linker_.loop(loop,
                      keyword.isMacroID() ? sources_.getFileOffset(sources_.getSpellingLoc(keyword)) : 0);
}

} // namespace acclimate::frontend
