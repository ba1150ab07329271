#pragma once

#include "frontend/directives.h"
#include "frontend/linker.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/TypeLoc.h>

#include <deque>
#include <optional>

namespace acclimate::frontend {

template <typename... Children>
Node make(NodeKind kind, TypeId type, Children&&... children) {
  Node node{.kind = kind, .type = type};
  node.children.reserve(sizeof...(children));
  (node.children.push_back(std::forward<Children>(children)), ...);
  return node;
}

inline Node with_text(Node node, std::string text) {
  node.text = std::move(text);
  return node;
}

inline Node with_id(Node node, std::int32_t id) {
  node.id = id;
  return node;
}

/// Whether this is a C++ assignment that only copies bytes.
[[nodiscard]] bool is_trivial_assignment(const clang::Expr* expression);

/// Turns one translation unit into the model. What it does not understand becomes an Opaque node that still
/// holds its parts, so that no use of a variable or function is lost.
class Lowering {
public:
  Lowering(Linker& linker, clang::ASTContext& context, UnitId unit);

  void lower_unit();

  FileId file(clang::FileID file);
  const std::vector<Directive>& directives(FileId file);
  SourceRange range(clang::SourceRange tokens);

private:
  static constexpr int deepest_tree = 1000;

  // lower_declarations.cpp
  bool is_users(const clang::Decl* declaration);
  void walk(const clang::Decl* declaration);
  void walk_template(const clang::TemplateDecl* declaration);
  void lower_global(const clang::VarDecl* declaration);
  void lower_function(const clang::FunctionDecl* declaration, FunctionId id);
  SourceRange outermost(const clang::Decl* declaration);
  TypeId type(clang::QualType written);
  Type describe(clang::QualType canonical);
  void describe_record(const clang::RecordDecl* record, Type& described);
  FunctionId function(const clang::FunctionDecl* declaration);
  Variable describe(const clang::VarDecl* declaration);
  VariableId variable(const clang::VarDecl* declaration);
  VariableId add_variable(Variable variable);
  Node variable_node(VariableId id);
  Node load_variable(VariableId id);
  /// The name of the standard class template that `written` instantiates, if it is a known container.
  static std::string container_name(clang::QualType written);

  // lower_statements.cpp
  Node statement(const clang::Stmt* statement, bool in_block = false);
  Node statement_of_kind(const clang::Stmt* statement, bool in_block);
  Node declaration(const clang::Decl* declaration);
  void declare_extents(clang::QualType written, const std::string& name, Node& block);
  Node loop(const clang::Stmt* statement, bool in_block);
  Node range_loop(const clang::CXXForRangeStmt* statement);
  LoopId list_loop(const clang::Stmt* statement, bool in_block);
  std::optional<SourceRange> whole_statement(const clang::Stmt* statement);
  Node opaque(const clang::Stmt* statement, std::string what);
  Node flatten(const clang::Stmt* statement, bool with_uses);

  // lower_expressions.cpp
  Node discarded(const clang::Expr* expression);
  Node value(const clang::Expr* expression);
  Node value_of_kind(const clang::Expr* expression);
  Node load(const clang::Expr* expression);
  Node place(const clang::Expr* expression);
  Node place_of_kind(const clang::Expr* expression);
  Node address(const clang::Expr* expression);
  Node operand(const clang::Expr* expression);
  Node named(const clang::DeclRefExpr* reference);
  Node member(const clang::MemberExpr* expression);
  Node cast(const clang::CastExpr* expression);
  Node to_base(const clang::CastExpr* expression, Node object);
  Node unary(const clang::UnaryOperator* expression);
  Node binary(const clang::BinaryOperator* expression);
  Node located(Node node, const clang::Stmt* statement);

  // lower_calls.cpp
  Node call(const clang::CallExpr* expression);
  Node construct(const clang::CXXConstructExpr* expression);
  Node aggregate(const clang::InitListExpr* expression);
  Node lambda(const clang::LambdaExpr* expression);
  std::optional<Node> standard_call(const clang::CallExpr* expression);
  Node container_data(Node object, clang::QualType written);
  Node container_size(Node object, clang::QualType written);
  Node element(Node pointer, Node index, clang::QualType element_type);

  // lower_constants.cpp
  Node integer(std::int64_t number, clang::QualType written);
  std::optional<Node> constant(const clang::Expr* expression);
  std::string macro_name(const clang::Expr* expression);
  Node stride(const clang::Expr* pointer);
  Node size_of(clang::QualType sized, clang::TypeLoc written);

  /// What is known only while one function is lowered.
  struct Frame {
    FunctionId id = no_id;
    const clang::FunctionDecl* declaration = nullptr;
    VariableId self = no_id;
    LoopId loop = no_id;
    bool jumps = false; ///< It has a goto or a switch, which may not pass a new declaration.
    std::string fixed_because;
    std::map<const clang::VarDecl*, VariableId> locals;
    std::map<const clang::Expr*, VariableId> extents;
    std::map<const clang::ValueDecl*, Node> range_elements;
  };

  Linker& linker_;
  Program& program_;
  clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  clang::ASTNameGenerator link_names_;
  UnitId unit_;
  int depth_ = 0;
  Frame frame_;
  std::map<clang::FileID, FileId> files_;
  std::map<FileId, std::vector<Directive>> directives_;
  std::map<const clang::Type*, TypeId> types_;
  std::map<const clang::VarDecl*, VariableId> globals_;
  std::map<const clang::FunctionDecl*, FunctionId> functions_;
  std::deque<std::pair<const clang::FunctionDecl*, FunctionId>> pending_;
  std::vector<const clang::FunctionDecl*> patterns_;
};

} // namespace acclimate::frontend
