// The one grammar of all dialects. Bison turns it into a parser, and tree.h describes what its rules build.
// terminals.cpp says which tokens and phrases are which terminal, and that is where the dialects differ.

%require "3.8"
%language "c++"
%define api.namespace {tidemark::syntax}
%define api.parser.class {Grammar}
%define api.value.type variant
%define api.value.automove
%define api.token.constructor
%define api.token.prefix {T_}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%param {Terminals& terminals}
%parse-param {Node& tree}

%code requires {
#include "syntax/tree.h"

namespace tidemark::syntax {
class Terminals;
}
}

%code {
#include "syntax/node_building.h"
#include "syntax/terminals.h"

// A rule spans what its parts do. Parts that were left out have empty spans, and do not count.
#define YYLLOC_DEFAULT(whole, parts, count)                                                                          \
    do {                                                                                                             \
        (whole) = {YYRHSLOC(parts, count).end, YYRHSLOC(parts, count).end};                                          \
        for (int part = (count); part > 0; --part) {                                                                 \
            if (YYRHSLOC(parts, part).begin != YYRHSLOC(parts, part).end)                                            \
                (whole).begin = YYRHSLOC(parts, part).begin;                                                         \
        }                                                                                                            \
    } while (false)

namespace tidemark::syntax {
using enum Kind;

static Grammar::symbol_type yylex(Terminals& terminals) {
    return terminals.next();
}
}
}

%token END_OF_TEXT 0 "the end"
%token <Node>
    SCRIPT CONDITION STREAM_SQL OTHER_STATEMENT
    NAME "a name" RESERVED "a reserved word" NUMBER "a number" TEXT "a text in quotes" BYTES
    EQUALITY "=" COMPARISON PLUS "+" MINUS "-" STAR "*" PRODUCT TIGHT_CONCAT LESS "<" GREATER ">"
    OPEN "(" CLOSE ")" OPEN_SQUARE "[" CLOSE_SQUARE "]" COMMA "," DOT "." SEMICOLON ";" ARROW "=>"
    HINT_START HINT_END "*/"
    ALL AND ARRAY AS BETWEEN CASE COMMENT CONSTRAINT DISTINCT ELSE END ESCAPE EXISTS FETCH FILTER FOR FROM HAVING IN
    INTERSECT INTERVAL IS LATERAL LIKE LIMIT NATURAL NOT NULL OFFSET ON OR OVER OVERLAPS PARTITION POSITION QUALIFY ROW
    SELECT TABLE THEN TO UNION UNNEST USING VALUES WHEN WHERE WINDOW WITH
    CREATE_TABLE "CREATE TABLE" CREATE_VIEW "CREATE VIEW" INSERT_INTO "INSERT INTO" IF_NOT_EXISTS "IF NOT EXISTS"
    PRIMARY_KEY "PRIMARY KEY" NOT_ENFORCED "NOT ENFORCED" WATERMARK_FOR "WATERMARK FOR" PARTITIONED_BY "PARTITIONED BY"
    DISTRIBUTED INTO ZONE GROUP_BY "GROUP BY" ORDER_BY "ORDER BY" PARTITION_BY "PARTITION BY" NULLS JOIN
    CROSS_JOIN "CROSS JOIN" AS_OF "FOR SYSTEM_TIME AS OF" ORDINALITY FRAME_UNIT "ROWS or RANGE"
    CURRENT_ROW "CURRENT ROW" TRIM_SIDE IS_JSON JSON_CLAUSE JSON_DEFAULT RETURNING EMPTY_SET
    STREAM_WINDOW GLOBAL_WINDOW TRIGGER_WHEN UNREAD_OVER UNREAD_CLAUSE

%precedence LOWEST
%left UNION
%left INTERSECT
%left OR
%left AND
%precedence NEGATION
%left EQUALITY "<" ">"
%left COMPARISON IS IS_JSON NOT IN BETWEEN LIKE OVERLAPS
%left "+" "-"
%left "*" PRODUCT
%left TIGHT_CONCAT
%precedence SIGN
%precedence "(" ")" TO TEXT

%nterm <Node>
    statements statement if_new path names name_list opt_names columns column_list column metadata metadata_key
    opt_virtual opt_primary_key enforcement layout opt_options option_list like like_options opt_as_query insert
    static_partition type plain_type type_word type_arguments fields field hints hint_list opt_zone
    query bare_query operand simple_query nested_query with definition select quantifier set_operator intersection items item
    opt_from opt_where opt_group_by opt_having opt_windows window_list opt_qualify order_by opt_order_by order_list
    order_item opt_direction opt_nulls slice opt_slice limit offset
    from table source as_of opt_natural join_condition opt_ordinality
    expr exprs opt_exprs opt_not comparison term primary constant call callee arguments argument json_clauses unit
    case_subject branches opt_else frame opt_partition_by opt_bounds bound member
    stream_select stream_items stream_item stream_clause stream_keys bare_window stream_key stream_window window_call
    stream_expr unread

%%

text: SCRIPT statements { tree = $2; } | CONDITION expr { tree = $2; } | STREAM_SQL stream_select { tree = $2; };

// Statements

statements:
    statement { $$ = make(List, @$, $1); }
  | statements ";" statement { $$ = extend($1, @$, $3); };

statement:
    %empty { $$ = {}; }
  | CREATE_TABLE if_new path columns opt_comment layout opt_options like opt_as_query
        { $$ = make(CreateTable, @$, $3, $2, $4, $6, $7, $8, $9); }
  | CREATE_VIEW if_new path opt_names opt_comment AS query { $$ = make(CreateView, @$, $3, $2, $4, $7); }
  | insert
  | query
  | OTHER_STATEMENT;

if_new: %empty { $$ = {}; } | IF_NOT_EXISTS { $$ = make(IfNew, @$); };
opt_comment: %empty | COMMENT TEXT;
path: NAME { $$ = make(Path, @$, $1); } | path "." NAME { $$ = extend($1, @$, $3); };
names: "(" name_list ")" { $$ = extend($2, @$); };
name_list: NAME { $$ = make(Names, @$, $1); } | name_list "," NAME { $$ = extend($1, @$, $3); };
opt_names: %empty { $$ = {}; } | names;

columns: %empty { $$ = {}; } | "(" column_list ")" { $$ = extend($2, @$); };
column_list: column { $$ = make(Columns, @$, $1); } | column_list "," column { $$ = extend($1, @$, $3); };
column:
    NAME type metadata opt_primary_key opt_comment { $$ = make(PhysicalColumn, @$, $1, $2, $3, $4); }
  | NAME AS expr opt_comment { $$ = make(ComputedColumn, @$, $1, $3); }
  | WATERMARK_FOR path AS expr { $$ = make(Watermark, @$, $2, $4); }
  | constraint_name PRIMARY_KEY names enforcement { $$ = make(PrimaryKey, @$, $3, $4); };
metadata:
    %empty { $$ = {}; }
  | metadata_word metadata_key opt_virtual { $$ = make(Metadata, @$, $2, $3); };
metadata_word: NAME { requireMetadata($1, @0); };
metadata_key: %empty { $$ = {}; } | FROM TEXT { $$ = $2; };
opt_virtual: %empty { $$ = {}; } | NAME { $$ = softWord($1, {"VIRTUAL"}); };
opt_primary_key: %empty { $$ = {}; } | constraint_name PRIMARY_KEY enforcement { $$ = make(PrimaryKey, @$, $3); };
constraint_name: %empty | CONSTRAINT NAME;
enforcement: %empty { $$ = {}; } | NOT_ENFORCED;

layout: distribution { $$ = {}; } | distribution PARTITIONED_BY names { $$ = make(PartitionedBy, @$, $3); };
distribution: %empty | DISTRIBUTED buckets | DISTRIBUTED names | DISTRIBUTED names buckets;
buckets: INTO NUMBER RESERVED;
opt_options:
    %empty { $$ = {}; }
  | WITH "(" ")" { $$ = make(Options, @$); }
  | WITH "(" option_list ")" { $$ = extend($3, @$); };
option_list:
    TEXT "=" TEXT { $$ = make(Options, @$, make(List, @$, $1, $3)); }
  | option_list "," TEXT "=" TEXT { $$ = extend($1, @$, make(List, {@3.begin, @5.end}, $3, $5)); };
like:
    %empty { $$ = {}; }
  | LIKE path { $$ = make(Like, @$, $2); }
  | LIKE path "(" like_options ")" { $$ = absorb(make(Like, @$, $2), $4); };
like_options:
    %empty { $$ = make(List, @$); }
  | like_options NAME { $$ = extend($1, @$, $2); }
  | like_options RESERVED { $$ = extend($1, @$, $2); }
  | like_options ALL { $$ = extend($1, @$, $2); };
opt_as_query: %empty { $$ = {}; } | AS query { $$ = $2; };

insert:
    INSERT_INTO path hints static_partition query { $$ = make(Insert, @$, $2, $3, $4, $5); }
  | INSERT_INTO path hints static_partition names query { $$ = make(Insert, @$, $2, $3, $4, $5, $6); };
static_partition: %empty { $$ = {}; } | PARTITION "(" exprs ")" { $$ = absorb(make(StaticPartition, @$), $3); };

hints: %empty { $$ = {}; } | HINT_START hint_list HINT_END { $$ = extend($2, @$); };
hint_list: primary { $$ = make(Hints, @$, $1); } | hint_list "," primary { $$ = extend($1, @$, $3); };

// Types

type:
    plain_type
  | type NOT NULL { $$ = extend($1, @$, make(NotNull, @2)); }
  | type NULL { $$ = $1; }
  | type ARRAY { $$ = titled(make(Type, @$, $1), "ARRAY"); };
plain_type:
    type_word opt_zone { $$ = zoned($1, @$, $2); }
  | type_word "(" exprs ")" opt_zone { $$ = zoned(absorb($1, $3), @$, $5); }
  | type_word "<" type_arguments ">" { $$ = extend(absorb($1, $3), @$); }
  | ARRAY "<" type ">" { $$ = titled(make(Type, @$, $3), "ARRAY"); }
  | ROW "<" fields ">" { $$ = extend($3, @$); }
  | ROW "(" fields ")" { $$ = extend($3, @$); };
type_word: NAME { $$ = titled(make(Type, @$), upperCase($1.text)); } | RESERVED { $$ = titled(make(Type, @$), $1.text); };
opt_zone: %empty { $$ = {}; } | ZONE;
type_arguments: type { $$ = make(List, @$, $1); } | type_arguments "," type { $$ = extend($1, @$, $3); };
fields: field { $$ = titled(make(Type, @$, $1), "ROW"); } | fields "," field { $$ = extend($1, @$, $3); };
field:
    NAME type { $$ = titled(make(Field, @$, $2), $1.text); }
  | NAME type TEXT { $$ = titled(make(Field, @$, $2), $1.text); };

// Queries. One in brackets has a rule of its own, so that the parser need not tell it from an expression in advance.

query: bare_query | nested_query;
nested_query: "(" bare_query ")" { $$ = extend($2, @$); } | "(" nested_query ")" { $$ = extend($2, @$); };
bare_query:
    simple_query { $$ = make(Query, @$, $1); }
  | operand order_by opt_slice { $$ = absorb(make(Query, @$, $1, $2), $3); }
  | operand slice { $$ = absorb(make(Query, @$, $1), $2); }
  | with operand opt_order_by opt_slice { $$ = absorb(make(Query, @$, $1, $2, $3), $4); };
operand: simple_query | nested_query;
simple_query:
    select
  | VALUES exprs { $$ = absorb(make(Values, @$), $2); }
  | operand set_operator operand %prec UNION { $$ = chain(SetOperation, @$, $2.text, $1, $3); }
  | operand intersection operand %prec INTERSECT { $$ = chain(SetOperation, @$, $2.text, $1, $3); };
intersection: INTERSECT | INTERSECT DISTINCT { $$ = $1; } | INTERSECT ALL { $$ = titled({}, "INTERSECT ALL"); };
set_operator: UNION | UNION DISTINCT { $$ = $1; } | UNION ALL { $$ = titled({}, $1.text + " ALL"); };
with: WITH definition { $$ = make(With, @$, $2); } | with "," definition { $$ = extend($1, @$, $3); };
definition: NAME opt_names AS nested_query { $$ = make(CreateView, @$, make(Path, @1, $1), $2, $4); };

select: SELECT hints quantifier items opt_from opt_where opt_group_by opt_having opt_windows opt_qualify
    { $$ = make(Select, @$, $2, $3, $4, $5, $6, $7, $8, $9, $10); };
quantifier: %empty { $$ = {}; } | ALL { $$ = {}; } | DISTINCT { $$ = make(Distinct, @$); };
items: item { $$ = make(Items, @$, $1); } | items "," item { $$ = extend($1, @$, $3); };
item: "*" { $$ = make(Star, @$); } | expr | expr opt_as NAME { $$ = make(Alias, @$, $1, $3); };
opt_as: %empty | AS;
opt_from: %empty { $$ = {}; } | FROM from { $$ = make(From, @$, $2); };
opt_where: %empty { $$ = {}; } | WHERE expr { $$ = make(Where, @$, $2); };
opt_group_by:
    %empty { $$ = {}; }
  | GROUP_BY exprs { $$ = absorb(make(GroupBy, @$), $2); }
  | GROUP_BY "(" ")" { $$ = make(GroupBy, @$); };
opt_having: %empty { $$ = {}; } | HAVING expr { $$ = make(Having, @$, $2); };
opt_windows: %empty { $$ = {}; } | WINDOW window_list { $$ = extend($2, @$); };
window_list:
    NAME AS frame { $$ = make(Windows, @$, make(Alias, @$, $3, $1)); }
  | window_list "," NAME AS frame { $$ = extend($1, @$, make(Alias, {@3.begin, @5.end}, $5, $3)); };
opt_qualify: %empty { $$ = {}; } | QUALIFY expr { $$ = make(Qualify, @$, $2); };

order_by: ORDER_BY order_list { $$ = extend($2, @$); };
opt_order_by: %empty { $$ = {}; } | order_by;
order_list: order_item { $$ = make(OrderBy, @$, $1); } | order_list "," order_item { $$ = extend($1, @$, $3); };
order_item: expr opt_direction opt_nulls { $$ = make(OrderItem, @$, $1, $2, $3); };
opt_direction: %empty { $$ = {}; } | NAME { $$ = softWord($1, {"ASC", "DESC"}); };
opt_nulls: %empty { $$ = {}; } | NULLS;
opt_slice: %empty { $$ = {}; } | slice;
slice:
    limit { $$ = make(List, @$, $1); }
  | offset { $$ = make(List, @$, $1); }
  | limit offset { $$ = make(List, @$, $1, $2); }
  | offset limit { $$ = make(List, @$, $2, $1); };
limit: LIMIT NUMBER { $$ = make(Limit, @$, $2); } | FETCH NUMBER row_word RESERVED { $$ = make(Limit, @$, $2); };
offset: OFFSET NUMBER { $$ = make(Offset, @$, $2); } | OFFSET NUMBER row_word { $$ = make(Offset, @$, $2); };
row_word: ROW | FRAME_UNIT;

// Tables

from:
    table
  | from "," table { $$ = titled(make(Join, @$, $1, $3), "CROSS JOIN"); }
  | from CROSS_JOIN table { $$ = titled(make(Join, @$, $1, $3), "CROSS JOIN"); }
  | from opt_natural JOIN table join_condition { $$ = titled(make(Join, {@3.begin, @$.end}, $1, $4, $2, $5), $3.text); };
opt_natural: %empty { $$ = {}; } | NATURAL;
join_condition: %empty { $$ = {}; } | ON expr { $$ = make(On, @$, $2); } | USING names { $$ = $2; };
table: source | source opt_as NAME opt_names { $$ = make(Alias, @$, $1, $3, $4); };
source:
    path hints as_of { $$ = make(Table, @$, $1, $2, $3); }
  | nested_query %prec LOWEST
  | "(" from ")" { $$ = $2; }
  | LATERAL nested_query { $$ = make(Lateral, @$, $2); }
  | opt_lateral TABLE "(" call ")" { $$ = $4; }
  | NAME "(" arguments ")" { $$ = titled(absorb(make(Call, @$), $3), $1.text); }
  | opt_lateral UNNEST "(" exprs ")" opt_ordinality { $$ = extend(absorb(make(Unnest, @$), $4), @$, $6); };
opt_lateral: %empty | LATERAL;
opt_ordinality: %empty { $$ = {}; } | ORDINALITY;
as_of: %empty { $$ = {}; } | AS_OF term { $$ = make(AsOf, @$, $2); };

// Expressions

exprs: expr { $$ = make(List, @$, $1); } | exprs "," expr { $$ = extend($1, @$, $3); };
opt_exprs: %empty { $$ = make(List, @$); } | exprs;
opt_not: %empty { $$ = {}; } | NOT;
comparison: EQUALITY | "<" | ">";
expr:
    term
  | expr OR expr { $$ = chain(Operator, @$, "OR", $1, $3); }
  | expr AND expr { $$ = chain(Operator, @$, "AND", $1, $3); }
  | NOT expr %prec NEGATION { $$ = operation("NOT", @$, $2); }
  | expr comparison expr %prec EQUALITY { $$ = operation($2.text, @$, $1, $3); }
  | expr COMPARISON expr { $$ = operation($2.text, @$, $1, $3); }
  | expr IS opt_not NULL { $$ = negated($3, operation("IS NULL", @$, $1)); }
  | expr IS opt_not RESERVED { $$ = negated($3, operation("IS " + softWord($4, {"NULL", "TRUE", "FALSE", "UNKNOWN"}).text, @$, $1)); }
  | expr IS opt_not DISTINCT FROM term { $$ = negated($3, operation("IS DISTINCT FROM", @$, $1, $6)); }
  | expr IS_JSON { $$ = jsonTest(@$, $1, $2); }
  | expr IN "(" exprs ")" { $$ = absorb(operation("IN", @$, $1), $4); }
  | expr NOT IN "(" exprs ")" { $$ = negated($2, absorb(operation("IN", @$, $1), $5)); }
  | expr IN nested_query { $$ = operation("IN", @$, $1, $3); }
  | expr NOT IN nested_query { $$ = negated($2, operation("IN", @$, $1, $4)); }
  | expr BETWEEN term AND term { $$ = operation($2.text, @$, $1, $3, $5); }
  | expr NOT BETWEEN term AND term { $$ = negated($2, operation($3.text, @$, $1, $4, $6)); }
  | expr LIKE term { $$ = operation($2.text, @$, $1, $3); }
  | expr NOT LIKE term { $$ = negated($2, operation($3.text, @$, $1, $4)); }
  | expr LIKE term ESCAPE term { $$ = operation($2.text, @$, $1, $3, $5); }
  | expr NOT LIKE term ESCAPE term { $$ = negated($2, operation($3.text, @$, $1, $4, $6)); }
  | expr OVERLAPS term { $$ = absorb(absorb(operation("OVERLAPS", @$), $1), $3); };

term:
    primary
  | term "+" term { $$ = operation("+", @$, $1, $3); }
  | term "-" term { $$ = operation("-", @$, $1, $3); }
  | term "*" term { $$ = operation("*", @$, $1, $3); }
  | term PRODUCT term { $$ = operation($2.text, @$, $1, $3); }
  | term TIGHT_CONCAT term { $$ = operation("||", @$, $1, $3); }
  | "-" term %prec SIGN { $$ = operation("-", @$, $2); }
  | "+" term %prec SIGN { $$ = operation("+", @$, $2); };

primary:
    NAME
  | RESERVED
  | NULL
  | constant
  | call
  | call OVER frame { $$ = make(Over, @$, $1, $3); }
  | call OVER NAME { $$ = make(Over, @$, $1, $3); }
  | call UNREAD_OVER { $$ = make(Over, @$, $1, $2); }
  | EMPTY_SET { $$ = operation("ROW", @$); }
  | nested_query %prec LOWEST
  | EXISTS nested_query { $$ = operation("EXISTS", @$, $2); }
  | "(" expr ")" { $$ = extend($2, @$); }
  | "(" expr "," exprs ")" { $$ = absorb(operation("ROW", @$, $2), $4); }
  | ROW "(" exprs ")" { $$ = absorb(operation("ROW", @$), $3); }
  | ARRAY "[" opt_exprs "]" { $$ = absorb(operation("ARRAY", @$), $3); }
  | primary "[" exprs "]" { $$ = indexed(@$, $1, $3); }
  | primary "." member { $$ = extend($3, @$, $1); }
  | POSITION "(" term IN term ")" { $$ = operation("POSITION", @$, $3, $5); }
  | POSITION "(" term IN term FROM term ")" { $$ = operation("POSITION", @$, $3, $5, $7); }
  | CASE case_subject branches opt_else END { $$ = extend(absorb(make(Case, @$, $2), $3), @$, $4); };
member: NAME { $$ = titled(make(Member, @$), $1.text); } | "*" { $$ = make(Star, @$); };

constant:
    NUMBER
  | TEXT
  | BYTES
  | RESERVED TEXT { $$ = titled(make(TypedLiteral, @$, $2), $1.text); }
  | INTERVAL TEXT unit %prec LOWEST { $$ = make(Interval, @$, $2, $3); }
  | INTERVAL TEXT unit TO unit { $$ = make(Interval, @$, $2, $3, $5); }
  | INTERVAL "-" TEXT unit { $$ = operation("-", @$, make(Interval, @$, $3, $4)); }
  | INTERVAL NUMBER unit { $$ = make(Interval, @$, $2, $3); };
unit: type_word | type_word "(" exprs ")" { $$ = extend(absorb($1, $3), @$); };

case_subject: %empty { $$ = titled(make(Word, @$), "CASE"); } | expr;
branches:
    WHEN exprs THEN expr { $$ = make(List, @$, $2, $4); }
  | branches WHEN exprs THEN expr { $$ = extend($1, @$, $3, $5); };
opt_else: %empty { $$ = titled(make(Word, @$), "NULL"); } | ELSE expr { $$ = $2; };

callee: NAME | RESERVED;
call:
    callee "(" ")" { $$ = titled(make(Call, @$), $1.text); }
  | callee "(" "*" ")" { $$ = titled(make(Call, @$, make(Star, @3)), $1.text); }
  | callee "(" quantifier arguments json_clauses ")" { $$ = titled(absorb(absorb(make(Call, @$, $3), $4), $5), $1.text); }
  | callee "(" TRIM_SIDE expr ")" { $$ = titled(make(Call, @$, $3, $4), $1.text); }
  | callee "(" TRIM_SIDE opt_exprs FROM expr ")" { $$ = titled(extend(absorb(make(Call, @$, $3), $4), @$, $6), $1.text); }
  | call FILTER "(" WHERE expr ")" { $$ = make(Filtered, @$, $1, $5); };
arguments: argument { $$ = make(List, @$, $1); } | arguments separator argument { $$ = extend($1, @$, $3); };
separator: "," | FROM | FOR | TO;
argument:
    expr
  | expr AS type { $$ = make(As, @$, $1, $3); }
  | NAME "=>" argument { $$ = titled(make(NamedArgument, @$, $3), $1.text); }
  | TABLE source { $$ = make(TableArgument, @$, $2); }
  | TABLE source PARTITION_BY primary { $$ = make(TableArgument, @$, $2, make(PartitionBy, @4, $4)); };
json_clauses:
    %empty { $$ = make(List, @$); }
  | json_clauses JSON_CLAUSE { $$ = extend($1, @$, titled(make(Clause, @2), $2.text)); }
  | json_clauses RETURNING type { $$ = extend($1, @$, titled(make(Clause, {@2.begin, @3.end}, $3), "RETURNING")); }
  | json_clauses JSON_DEFAULT term JSON_CLAUSE
        { $$ = extend($1, @$, titled(make(Clause, {@2.begin, @4.end}, $3), "DEFAULT " + $4.text)); };

frame: "(" opt_partition_by opt_order_by opt_bounds ")" { $$ = make(Frame, @$, $2, $3, $4); };
opt_partition_by: %empty { $$ = {}; } | PARTITION_BY exprs { $$ = absorb(make(PartitionBy, @$), $2); };
opt_bounds:
    %empty { $$ = {}; }
  | FRAME_UNIT bound { $$ = titled(make(Bounds, @$, $2), $1.text); }
  | FRAME_UNIT BETWEEN bound AND bound { $$ = titled(make(Bounds, @$, $3, $5), $1.text); };
bound:
    CURRENT_ROW { $$ = titled(make(Bound, @$), "CURRENT ROW"); }
  | term NAME { $$ = titled(make(Bound, @$, $1), softWord($2, {"PRECEDING", "FOLLOWING"}).text); };

// StreamSQL. An import leaves out what it does not understand, so an error in an expression only makes that an Other.

unread: error { $$ = terminals.skipPart(@1.begin); @$ = $$.span; yyclearin; yyerrok; };
stream_expr: expr | unread;
stream_select:
    SELECT quantifier stream_items { $$ = make(Select, @$, $2, $3); }
  | stream_select stream_clause { $$ = extend($1, @$, $2); };
stream_items: stream_item { $$ = make(Items, @$, $1); } | stream_items "," stream_item { $$ = extend($1, @$, $3); };
stream_item: item | item unread { $$ = make(Other, @$); } | unread;
stream_clause:
    FROM from { $$ = make(From, @$, $2); }
  | WHERE stream_expr { $$ = make(Where, @$, $2); }
  | GROUP_BY stream_keys { $$ = extend($2, @$); }
  | bare_window
  | HAVING stream_expr { $$ = make(Having, @$, $2); }
  | WITH "(" opt_exprs ")" { $$ = absorb(make(Options, @$), $3); }
  | ORDER_BY stream_items { $$ = make(OrderBy, @$); }
  | LIMIT stream_items { $$ = make(Limit, @$); }
  | UNREAD_CLAUSE;
stream_keys: stream_key { $$ = make(GroupBy, @$, $1); } | stream_keys "," stream_key { $$ = extend($1, @$, $3); };
bare_window: stream_window { $$ = make(GroupBy, @$, $1); } | bare_window "," stream_key { $$ = extend($1, @$, $3); };
stream_key: stream_expr | stream_window;
stream_window:
    window_call
  | window_call unread { $$ = extend($1, @$, $2); }
  | GLOBAL_WINDOW { $$ = titled(make(Frame, @$), $1.text); }
  | GLOBAL_WINDOW TRIGGER_WHEN stream_expr { $$ = titled(make(Frame, @$, $3), $1.text); };
window_call: STREAM_WINDOW "(" opt_exprs ")" { $$ = titled(absorb(make(Frame, @$), $3), $1.text); };
