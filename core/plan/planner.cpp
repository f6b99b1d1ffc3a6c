#include "plan/planner.h"

#include "plan/finishing.h"
#include "plan/queries.h"

#include <algorithm>

namespace tidemark {
namespace plan {
namespace {

using syntax::Kind;
using syntax::Node;

/// Refuses a call of a function that the script has declared.
void checkCalls(const Node& node, const std::vector<std::string>& ownFunctions) {
    if (node.kind == Kind::Call && std::ranges::count(ownFunctions, functionOf(node)) > 0)
        refuseAt(node.span, "Tidemark cannot run {}, which is a function of your own.", node.text);
    for (const Node& part : node.parts)
        checkCalls(part, ownFunctions);
}

/// Goes through the statements of a script, and collects its sinks.
class ScriptPlanner {
public:
    explicit ScriptPlanner(Builder& builder) : m_builder(builder), m_queries(builder) {}

    void take(const Node& statement) {
        checkCalls(statement, m_ownFunctions);
        if (statement.kind == Kind::CreateTable)
            createTable(statement);
        else if (statement.kind == Kind::CreateView)
            m_queries.createView(statement);
        else if (statement.kind == Kind::Insert)
            insert(statement);
        else if (statement.kind == Kind::Query)
            sinks.push_back(
                planSink(m_builder, m_queries.planQuery(statement, true), nullptr, nullptr, statement.span));
        else
            takeOther(statement);
    }

    std::vector<StageId> sinks;

private:
    void createTable(const Node& statement) {
        const Node* query = statement.find(Kind::Query);
        if (query == nullptr) {
            m_queries.createTable(statement, nullptr);
            return;
        }
        if (const Node* columns = statement.find(Kind::Columns);
            columns != nullptr && columns->find(Kind::PhysicalColumn) != nullptr)
            refuseAt(columns->span, "Tidemark cannot run CREATE TABLE … AS with a list of columns. Use INSERT INTO.");
        const Relation rows = m_queries.planQuery(*query, true);
        sinks.push_back(planSink(m_builder, rows, &m_queries.createTable(statement, &rows), nullptr, statement.span));
    }

    void insert(const Node& statement) {
        TableDefinition table = m_queries.table(statement[0]);
        table.applyHints(statement.find(Kind::Hints));
        Relation rows = m_queries.planQuery(statement.parts.back(), true);
        if (const Node* partition = statement.find(Kind::StaticPartition))
            refuseAt(partition->span, "Tidemark cannot run a fixed PARTITION. Select its values as columns.");
        sinks.push_back(planSink(m_builder, rows, &table, statement.find(Kind::Names), statement.span));
    }

    void takeOther(const Node& statement) {
        std::vector<std::string> words;
        for (const Node& part : statement.parts)
            words.push_back(syntax::upperCase(part.text));
        const auto says = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
        const std::string& first = words.front();
        const bool changesRows = first == "UPDATE" || first == "DELETE" || first == "TRUNCATE" || first == "REPLACE";
        if (first == "USE" && words.size() > 1) {
            m_queries.use(statement);
        } else if (first == "DROP") {
            m_queries.drop(statement);
        } else if (first == "CREATE" && says("FUNCTION") && says("AS")) {
            m_ownFunctions.push_back(std::ranges::find(words, "AS")[-1]);
        } else if (changesRows || (first == "ALTER" && (says("TABLE") || says("VIEW"))) || first == "RESET" ||
                   (first == "CREATE" && (says("TABLE") || says("VIEW")) && !says("CATALOG"))) {
            refuseAt(statement[0].span,
                     "Tidemark cannot run this statement. Write what it should leave behind as one CREATE TABLE, "
                     "CREATE VIEW or SET.");
        }
    }

    Builder& m_builder;
    Queries m_queries;
    std::vector<std::string> m_ownFunctions;
};

} // namespace
} // namespace plan

tl::expected<JobPlan, ScriptError> planJob(std::string_view script) {
    try {
        const syntax::Node statements = syntax::parse(script, syntax::Dialect::Flink);
        const plan::ScriptSettings settings(statements, script);
        plan::Builder builder(script, settings);
        plan::ScriptPlanner planner(builder);
        for (const syntax::Node& statement : statements.parts)
            planner.take(statement);
        if (planner.sinks.empty()) {
            const std::uint32_t end = statements.parts.empty() ? 0 : statements.parts.back().span.end;
            refuseAt({end, end}, "The script has no query. Add a SELECT or an INSERT INTO.");
        }
        JobPlan job = plan::finishPlan(builder, planner.sinks);
        job.secrets = findSecrets(script);
        return job;
    } catch (ScriptError& error) {
        return tl::unexpected(std::move(error));
    }
}

Policy policyOfJob(std::shared_ptr<const JobPlan> job, const std::vector<InputSettings>& inputs) {
    Policy policy{.time = TimeDomain::Event, .onEnd = OnEnd::Wait};
    policy.engine.type = EngineType::FlinkSql;
    policy.watermark.interval = job->watermarkInterval;
    for (const InputSettings& input : inputs) {
        const auto table = std::ranges::find(job->tables, input.name, &TablePlan::name);
        const TableReading reading = table == job->tables.end() ? TableReading() : table->reading;
        policy.engine.tables.push_back(reading);
        policy.engine.parallelism = std::max<std::int64_t>(policy.engine.parallelism, reading.parallelism);
        policy.watermark.idleTimeout = std::max(policy.watermark.idleTimeout, reading.idleTimeout);
    }
    policy.job = std::move(job);
    return policy;
}

} // namespace tidemark
