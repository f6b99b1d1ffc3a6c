#pragma once

#include "syntax/tokens.h"

namespace tidemark::syntax {

/// Each comment lists a node's parts in order. Those in square brackets may be missing, and are found by their kind.
enum class Kind : std::uint8_t {
    /// A clause that was left out. No tree contains it.
    None,
    /// A plain sequence, such as the statements of a script.
    List,

    // Statements
    /// Path, [IfNew], [Columns], [PartitionedBy], [Options], [Like], [Query].
    CreateTable,
    /// Path, [IfNew], [Names], Query.
    CreateView,
    /// Path, [Hints], [StaticPartition], [Names], Query.
    Insert,
    /// Any other statement, such as `SET`. Its text is its first word, and its parts are its tokens.
    Other,
    IfNew,
    Columns,
    /// Name, Type, [Metadata], [PrimaryKey].
    PhysicalColumn,
    /// Name, and an expression.
    ComputedColumn,
    /// [Text] with the key, and [Word] if it is virtual.
    Metadata,
    /// The column and an expression.
    Watermark,
    /// [Names], and [Word] if it is not enforced.
    PrimaryKey,
    PartitionedBy,
    StaticPartition,
    /// Each part is a List of a key and a value.
    Options,
    /// Path, and then the words of its options.
    Like,
    /// Its text is the type's word in capitals. Its parts are Numbers, Types or Fields, and [NotNull].
    Type,
    /// Its text is the name, and its part is the Type.
    Field,
    NotNull,
    Names,
    Path,
    /// Each part is a Call, in which `'a' = 'b'` is a comparison.
    Hints,

    // Queries
    /// [With], then a Select, SetOperation, Values or Query, then [OrderBy], [Limit], [Offset].
    Query,
    /// Each part is a CreateView.
    With,
    /// [Hints], [Distinct], Items, [From], [Where], [GroupBy], [Having], [Windows], [Qualify].
    Select,
    /// Its text is such as `UNION ALL`.
    SetOperation,
    Values,
    Distinct,
    Items,
    From,
    Where,
    GroupBy,
    Having,
    /// Each part is an Alias of a Frame.
    Windows,
    Qualify,
    OrderBy,
    /// An expression, and a Word for its direction and for its NULLs.
    OrderItem,
    Limit,
    Offset,
    /// An expression or a table, then a Name, and [Names] for a table's columns.
    Alias,

    // What can follow FROM, besides a Query, an Alias, and the Call of a table function
    /// Path, [Hints], [AsOf].
    Table,
    AsOf,
    /// Its text is such as `LEFT OUTER JOIN`. Two tables, then [Word] if it is natural, and [On] or [Names]. Its span
    /// starts at its keywords, unless it is a cross join.
    Join,
    On,
    /// The collections, and [Word] for `WITH ORDINALITY`.
    Unnest,
    /// A subquery that may read the tables before it.
    Lateral,

    // Expressions, besides a Query
    Name,
    /// A reserved word, such as `NULL`, `CURRENT_DATE` or `HOUR`, in capitals.
    Word,
    Number,
    Text,
    Bytes,
    /// Its text is such as `TIMESTAMP`, and its part is the Text.
    TypedLiteral,
    /// The amount, and a Type for each of its one or two units.
    Interval,
    /// Its text is the name after the dot, and its part is what comes before.
    Member,
    /// Its part, if it has one, is what comes before the dot.
    Star,
    /// Its text is such as `+`, `IS NULL` or `ITEM`. `NOT` wraps a negated test.
    Operator,
    /// Its text is the function's name as it is written, or in capitals if it is reserved. [Distinct], the arguments.
    Call,
    /// The subject or the Word `CASE`, then a List of choices and a result by turns, and the result of `ELSE`.
    Case,
    /// An expression and a Type.
    As,
    /// Its text is the parameter's name.
    NamedArgument,
    /// A Table or a Query, and [PartitionBy].
    TableArgument,
    /// A part of a JSON function, such as `NULL ON ERROR`, with its value or Type if it has one.
    Clause,
    /// A Call and its condition.
    Filtered,
    /// A Call, and a Frame or the Name of one.
    Over,
    /// [PartitionBy], [OrderBy], [Bounds].
    Frame,
    PartitionBy,
    /// Its text is `ROWS` or `RANGE`. It has one or two of Bound.
    Bounds,
    /// Its text is `PRECEDING`, `FOLLOWING` or `CURRENT ROW`, and its part is the distance.
    Bound
};

struct Node {
    Kind kind = Kind::None;
    Span span;
    std::string text;
    std::vector<Node> parts;
    /// The longest way down to a leaf. A limit on it makes recursion safe.
    int height = 0;

    const Node& operator[](std::size_t index) const { return parts.at(index); }
    /// The first part of this kind, or null.
    const Node* find(Kind wanted) const;
    bool is(Kind wanted, std::string_view spelling) const { return kind == wanted && text == spelling; }
};

constexpr std::size_t kMostScriptBytes = std::size_t{1} << 20;
constexpr int kMostNesting = 200;
constexpr int kMostConditionNesting = 100;

/// A List of statements, or for a condition, an expression. Throws `ScriptError`.
///
/// StreamSQL gives a Select, whose clauses come in any order and number. Its Options are comparisons, and its OrderBy
/// and Limit have no parts. An expression that the grammar has no rule for is an Other. A window is a Frame in the
/// GroupBy, with a text such as `TUMBLINGWINDOW`. Its parts are its trigger's condition, or its arguments and [Other].
Node parse(std::string_view text, Dialect dialect);

/// For a reserved word that stands where a name should.
ScriptError reservedWordError(Span span, std::string_view text);

/// The reason as it reads after a colon: with a small first letter, and no full stop at its end.
std::string asClause(const ScriptError& error);

} // namespace tidemark::syntax
