#include "frontend/lowering.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace acclimate::frontend {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

bool is_loop(const clang::Stmt* statement) {
  return isa<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt, clang::DoStmt>(statement);
}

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

Node preceded(Node first, Node second) {
  return first.is(NodeKind::Nothing) ? std::move(second)
                                     : make(NodeKind::Block, no_id, std::move(first), std::move(second));
}

} // namespace

Node Lowering::statement(const clang::Stmt* statement, bool in_block) {
  if (statement == nullptr)
    return {};
  if (const auto* expression = dyn_cast<clang::Expr>(statement))
    return discarded(expression);
  if (depth_ > deepest_tree)
    return flatten(statement, true);
  ++depth_;
  Node node = located(statement_of_kind(statement, in_block), statement);
  --depth_;
  return node;
}

Node Lowering::statement_of_kind(const clang::Stmt* statement, bool in_block) {
  const auto lowered = [&](const clang::Stmt* part) { return this->statement(part); };
  if (is_loop(statement))
    return loop(statement, in_block);
  if (const auto* branch = dyn_cast<clang::IfStmt>(statement);
      branch != nullptr && branch->getCond() != nullptr) {
    Node start = lowered(branch->getInit());
    start = preceded(std::move(start), lowered(branch->getConditionVariableDeclStmt()));
    Node test = value(branch->getCond());
    Node taken = lowered(branch->getThen());
    return preceded(std::move(start), located(make(NodeKind::If, no_id, std::move(test), std::move(taken),
                                                   lowered(branch->getElse())),
                                              statement));
  }
  if (const auto* choice = dyn_cast<clang::SwitchStmt>(statement)) {
    Node start = lowered(choice->getInit());
    start = preceded(std::move(start), lowered(choice->getConditionVariableDeclStmt()));
    Node test = value(choice->getCond());
    return preceded(std::move(start),
                    make(NodeKind::Switch, no_id, std::move(test), lowered(choice->getBody())));
  }
  Node block = make(NodeKind::Block, no_id);
  switch (statement->getStmtClass()) {
  case clang::Stmt::NullStmtClass: return block;
  case clang::Stmt::BreakStmtClass: return make(NodeKind::Break, no_id);
  case clang::Stmt::ContinueStmtClass: return make(NodeKind::Continue, no_id);
  case clang::Stmt::GotoStmtClass: return make(NodeKind::Goto, no_id);
  case clang::Stmt::CompoundStmtClass:
    for (const clang::Stmt* child : statement->children())
      block.children.push_back(this->statement(child, true));
    return block;
  case clang::Stmt::DeclStmtClass:
    for (const clang::Decl* declared : llvm::cast<clang::DeclStmt>(statement)->decls())
      block.children.push_back(declaration(declared));
    return block.children.size() == 1 ? std::move(block.children.front()) : std::move(block);
  case clang::Stmt::CaseStmtClass:
  case clang::Stmt::DefaultStmtClass:
    return with_text(
        make(NodeKind::Case, no_id, lowered(llvm::cast<clang::SwitchCase>(statement)->getSubStmt())),
        isa<clang::DefaultStmt>(statement) ? "default" : "");
  case clang::Stmt::LabelStmtClass:
    return make(NodeKind::Label, no_id, lowered(llvm::cast<clang::LabelStmt>(statement)->getSubStmt()));
  case clang::Stmt::AttributedStmtClass: {
    Node inner = lowered(llvm::cast<clang::AttributedStmt>(statement)->getSubStmt());
    if (inner.is_loop() && inner.id != no_id)
      program_.loops[inner.id].fixed_because =
          "an attribute or a compiler's own _Pragma or #pragma stands before it; remove that";
    return inner;
  }
  case clang::Stmt::ReturnStmtClass: {
    const clang::Expr* result = llvm::cast<clang::ReturnStmt>(statement)->getRetValue();
    return make(NodeKind::Return, no_id, result != nullptr ? operand(result) : Node{});
  }
  case clang::Stmt::CXXTryStmtClass: return opaque(statement, "a try block");
  case clang::Stmt::GCCAsmStmtClass: return opaque(statement, "inline assembly");
  default: break;
  }
  if (const auto* directive = dyn_cast<clang::OMPExecutableDirective>(statement)) {
    const std::string outer =
        std::exchange(frame_.fixed_because, "it is under an OpenMP directive that the build already honours");
    Node inner = directive->hasAssociatedStmt() ? lowered(directive->getRawStmt()) : Node{};
    frame_.fixed_because = outer;
    return with_text(make(NodeKind::Opaque, no_id, std::move(inner)), "an OpenMP directive");
  }
  return opaque(statement,
                std::string("a construct that is not analysed (") + statement->getStmtClassName() + ")");
}

Node Lowering::declaration(const clang::Decl* declaration) {
  Node block = make(NodeKind::Block, no_id);
  if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(declaration))
    declare_extents(alias->getUnderlyingType(), "", block);
  if (isa<clang::CXXRecordDecl>(declaration))
    walk(declaration);
  // These hide globals of the same name from a guard.
  if (const auto* list = dyn_cast<clang::EnumDecl>(declaration))
    for (const clang::EnumConstantDecl* item : list->enumerators())
      add_variable({.name = item->getNameAsString(), .type = type(context_.IntTy)});
  const auto* declared = dyn_cast<clang::VarDecl>(declaration);
  if (declared == nullptr || declared->hasExternalStorage())
    return block;

  declare_extents(declared->getType(), declared->getNameAsString(), block);
  const VariableId id = declared->hasLocalStorage()
                            ? frame_.locals[declared] = add_variable(describe(declared))
                            : variable(declared);
  Node node = with_id(
      make(NodeKind::Declare, no_id, declared->hasInit() ? operand(declared->getInit()) : Node{}), id);
  node.range = range(declared->getSourceRange());
  if (declared->hasInit())
    keep_captures(declared, node.children[0], block);
  if (may_keep_own_address(declared->getType()) && declared->isStaticLocal())
    program_.units[unit_].initialisers.push_back(published(own_address(id)));
  const auto hide = [&](Node part, const std::string& what) {
    Node hidden = with_text(make(NodeKind::Opaque, no_id, std::move(part)),
                            what + " `" + declared->getNameAsString() + "`");
    hidden.range = range(declared->getSourceRange());
    block.children.push_back(std::move(hidden));
  };
  if (declared->isStaticLocal()) {
    if (declared->hasInit() &&
        !declared->getInit()->isConstantInitializer(context_, declared->getType()->isReferenceType()))
      hide(std::move(node), "the first-use initialisation of");
    else
      program_.units[unit_].initialisers.push_back(std::move(node));
    return block;
  }
  block.children.push_back(std::move(node));
  if (const auto* cleanup = declared->getAttr<clang::CleanupAttr>())
    hide(make(NodeKind::Aggregate, type(context_.VoidPtrTy), own_address(id),
              with_id(make(NodeKind::Function, type(context_.VoidPtrTy)),
                      function(cleanup->getFunctionDecl()))),
         "the cleanup function of");
  else if (!has_quiet_destructor(declared->getType()))
    hide(own_address(id), "the destructor of");
  else if (may_keep_own_address(declared->getType()))
    block.children.push_back(published(own_address(id)));
  if (const auto* parts = dyn_cast<clang::DecompositionDecl>(declared))
    for (const clang::BindingDecl* binding : parts->bindings()) {
      if (binding->getHoldingVar() != nullptr)
        block.children.push_back(this->declaration(binding->getHoldingVar()));
      else // It hides a global of the same name from a guard.
        add_variable({.name = binding->getNameAsString(), .type = type(context_.IntTy)});
    }
  return block.children.size() == 1 ? std::move(block.children.front()) : std::move(block);
}

/// A variable-length array keeps the extents it had when declared, so each is held in a variable of its own,
/// named by the `sizeof` expression that gives it.
void Lowering::declare_extents(clang::QualType written, const std::string& name, Node& block) {
  std::string part = name;
  while (written->isVariablyModifiedType()) {
    const clang::ArrayType* array = context_.getAsArrayType(written);
    const auto* varying = dyn_cast_or_null<clang::VariableArrayType>(array);
    if (varying != nullptr && varying->getSizeExpr() != nullptr &&
        !frame_.extents.contains(varying->getSizeExpr())) {
      const TypeId wide = type(context_.LongTy);
      Node extent = with_id(
          make(NodeKind::Declare, no_id, make(NodeKind::Cast, wide, value(varying->getSizeExpr()))),
          add_variable({.name = name.empty() ? "" : "(long)(sizeof " + part + " / sizeof " + part + "[0])",
                        .type = wide}));
      extent.range = range(varying->getSizeExpr()->getSourceRange());
      frame_.extents[varying->getSizeExpr()] = extent.id;
      block.children.push_back(std::move(extent));
    }
    if (array == nullptr && written->getPointeeType().isNull())
      return;
    part += written->isReferenceType() ? "" : "[0]";
    written = array != nullptr ? array->getElementType() : written->getPointeeType();
  }
}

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

Node Lowering::opaque(const clang::Stmt* statement, std::string what) {
  const auto* expression = dyn_cast<clang::Expr>(statement);
  Node node = with_text(make(NodeKind::Opaque, expression != nullptr ? type(expression->getType()) : no_id),
                        std::move(what));
  for (const clang::Stmt* child : statement->children())
    if (const auto* part = dyn_cast_or_null<clang::Expr>(child))
      node.children.push_back(operand(part));
    else if (child != nullptr)
      node.children.push_back(this->statement(child));
  return located(std::move(node), statement);
}

/// Lists the loops below a statement and, if asked, what it names, without recursion.
Node Lowering::flatten(const clang::Stmt* statement, bool with_uses) {
  Node node = with_text(make(NodeKind::Opaque, type(context_.VoidPtrTy)),
                        "code nested past the limit of " + std::to_string(deepest_tree) + " levels");
  const std::string outer = frame_.fixed_because;
  const LoopId outer_loop = frame_.loop;
  if (with_uses)
    frame_.fixed_because = "it is " + node.text;
  std::set<const clang::Decl*> seen;
  std::vector<std::pair<const clang::Stmt*, LoopId>> stack{{statement, frame_.loop}};
  while (!stack.empty()) {
    const clang::Stmt* next = stack.back().first;
    frame_.loop = stack.back().second;
    stack.pop_back();
    if (next == nullptr)
      continue;
    if (const LoopId id = is_loop(next) ? list_loop(next, false) : no_id; id != no_id)
      frame_.loop = id;
    if (const auto* use = dyn_cast<clang::DeclRefExpr>(next);
        use != nullptr && with_uses && seen.insert(use->getDecl()).second)
      if (isa<clang::VarDecl, clang::FunctionDecl, clang::BindingDecl>(use->getDecl()))
        node.children.push_back(make(NodeKind::Address, node.type, named(use)));
    for (const clang::Stmt* child : next->children())
      stack.emplace_back(child, frame_.loop);
  }
  if (with_uses && frame_.self != no_id)
    node.children.push_back(load_variable(frame_.self));
  frame_.fixed_because = outer;
  frame_.loop = outer_loop;
  node.range = range(statement->getEndLoc());
  return node;
}

} // namespace acclimate::frontend
