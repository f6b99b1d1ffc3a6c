#include "studies/audit_panel.h"

#include "formats/scenario/scenario_parser.h"
#include "forms/connect_dialog.h"
#include "forms/form_text.h"
#include "model/text.h"
#include "shell/prompts.h"
#include "sources/credentials.h"

#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>
#include <nlohmann/json.hpp>

namespace tidemark {

namespace {

constexpr std::size_t kMostRows = 2000;

} // namespace

AuditPanel::AuditPanel(Workspace& workspace)
    : StudyPanel(workspace, tr("Audit")), m_mapping(new QGridLayout), m_hypotheses(makeTable("hypotheses")),
      m_mismatches(makeTable("mismatches")) {
    auto* file = new QPushButton(tr("Output file…"));
    auto* topic = new QPushButton(tr("Output topic…"));
    m_header->addWidget(file);
    m_header->addWidget(topic);
    m_verdict->setObjectName("auditVerdict");
    m_mapping->setVerticalSpacing(2);
    m_body->insertLayout(1, m_mapping);
    m_body->addWidget(m_hypotheses);
    m_body->addWidget(m_mismatches, 1);
    m_body->addStretch();
    m_hypotheses->horizontalHeader()->hide();
    m_hypotheses->setWordWrap(true);
    m_hypotheses->setVerticalScrollMode(QTableWidget::ScrollPerPixel);
    m_hypotheses->verticalHeader()->setMinimumSectionSize(fontMetrics().height() + 8);
    m_hypotheses->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    connect(file, &QPushButton::clicked, this, &AuditPanel::chooseOutput);
    connect(topic, &QPushButton::clicked, this, [this] {
        if (ConnectDialog dialog(this); dialog.exec() == QDialog::Accepted)
            useOutput(parseScenario(scenarioForData(dialog.input(), {}, {}), {}).value().scenario.inputs.front());
    });
    connect(m_mismatches, &QTableWidget::currentCellChanged, this, [this](int row) {
        if (row < 0 || row >= std::ssize(m_targets))
            return;
        const auto& [target, time] = m_targets.begin()[row];
        if (const auto* place = std::get_if<RowRef>(&target))
            m_workspace.view.chooseStage(place->stage);
        m_workspace.view.reveal(target, time);
    });
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] {
        m_input.reset();
        m_output.reset();
        showMapping({}, {});
        studyAgain();
    });
}

void AuditPanel::chooseOutput() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Open what the real job wrote"),
                                                      formText(m_workspace.document.folder().string()));
    if (!path.isEmpty())
        openOutput(path);
}

void AuditPanel::openOutput(const QString& path) {
    const Expected<InputSettings> input = inputOfOutput(path.toStdString());
    // A scenario may name any peer or file, but a data file is one that the user chose.
    if (!input || input->source.path == path.toStdString() || mayReachOut(*this, {.inputs = {*input}}))
        useOutput(input);
}

void AuditPanel::useOutput(const Expected<InputSettings>& input) {
    if (!input) {
        m_verdict->setText(formText(input.error().message));
        return;
    }
    m_input = *input;
    if (needsPassword(m_input->source.network))
        m_input->source.network.password = promptForPassword(*this, *m_input);
    m_output.reset();
    m_given.clear();
    studyAgain();
}

BackgroundJob::Work AuditPanel::workFor(const RunCopy& run) {
    if (!m_input) {
        m_verdict->setText(
            tr("An audit needs what your real job wrote for these same events: a file or a topic, with one row for "
               "each result. Choose it above. It is then lined up with this run, window by window."));
        return nullptr;
    }
    std::erase_if(m_given, [roles = rolesOf(run.scenario)](const auto& tie) {
        return std::ranges::count(roles, tie.first) == 0;
    });
    return [this, run, input = *m_input, known = m_output,
            given = m_given](const Progress& progress) -> BackgroundJob::Outcome {
        const auto share = [](JobOutput&& read) { return std::make_shared<const JobOutput>(std::move(read)); };
        const Expected<std::shared_ptr<const JobOutput>> output =
            known ? known : readJobOutput(input, progress).map(share);
        if (!output)
            return [this, message = output.error().message] { m_verdict->setText(formText(capitalised(message))); };
        if (run.job) {
            return [this, output, found = auditSink(run, **output)] {
                m_output = *output;
                found ? display(*found) : m_verdict->setText(formText(capitalised(found.error().message) + "."));
            };
        }
        return [this, run, output, found = audit(run, **output, given, progress)] {
            m_output = *output;
            if (found)
                display(run, *found);
        };
    };
}

void AuditPanel::forget() {
    m_targets.clear();
    m_hypotheses->hide();
    m_mismatches->hide();
    m_workspace.setAudit({}, std::nullopt);
}

void AuditPanel::showMapping(const Scenario& scenario, const ColumnMapping& mapping) {
    constexpr int kRolesInRow = 5;
    while (QLayoutItem* item = m_mapping->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    for (int index = 0;
         const std::string& role : m_output && !m_output->isEmpty() ? rolesOf(scenario) : std::vector<std::string>()) {
        auto* box = new QComboBox;
        box->setObjectName(formText("match." + role));
        box->setAccessibleName(tr("The column for %1").arg(formText(role)));
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        box->addItem(tr("(no column)"), QString(""));
        for (const JobOutput::Column& column : m_output->columns)
            box->addItem(formText(column.name), formText(column.name));
        box->setCurrentIndex(std::max(0, box->findData(formText(mapping.contains(role) ? mapping.at(role) : ""))));
        connect(box, &QComboBox::activated, this, [this, box, role] {
            m_given[role] = box->currentData().toString().toStdString();
            studyAgain();
        });
        m_mapping->addWidget(makeParagraph(formText(abridged(role, 22))), index / kRolesInRow * 2, index % kRolesInRow);
        m_mapping->addWidget(box, index / kRolesInRow * 2 + 1, index % kRolesInRow);
        ++index;
    }
}

void AuditPanel::display(const SinkAudit& audit) {
    QStringList sentences{formText(audit.verdict)};
    if (m_workspace.link.frame().isLive)
        sentences << tr("That was at %1. Rows newer than the real job's output count as missing.")
                         .arg(formText(
                             m_workspace.link.picture()->times.brief(m_workspace.link.picture()->position.clock)));
    if (audit.mismatches.size() > kMostRows)
        sentences << tr("The first %L1 mismatches are listed.").arg(kMostRows);
    for (const std::string& warning : audit.warnings)
        sentences << formText(capitalised(warning) + ".");
    m_verdict->setText(sentences.join(' '));
    fill(*m_mismatches, audit.table(kMostRows));
    m_mismatches->setVisible(!audit.mismatches.empty());
    for (const SinkMismatch& mismatch : std::span(audit.mismatches).first(std::min(audit.mismatches.size(), kMostRows)))
        m_targets.emplace_back(mismatch.place ? Selection(*mismatch.place) : Selection(), kMinusInfinity);
    m_workspace.setAudit({}, Ticket::Section{"Audit", {audit.verdict}, {audit.table(20)}});
}

void AuditPanel::display(const RunCopy& run, const Audit& audit) {
    showMapping(run.scenario, audit.mapping);
    QStringList sentences{formText(audit.outputName + ": " +
                                   (audit.obstacle.empty() ? audit.verdict : capitalised(audit.obstacle) + "."))};
    if (!audit.mismatches.empty())
        sentences << (audit.mismatches.size() > kMostRows
                          ? tr("The first %L1 mismatches are listed, and marked ▾ on the timeline.").arg(kMostRows)
                          : tr("The timeline marks each mismatch with ▾."));
    for (const std::string& warning : audit.warnings)
        sentences << formText(capitalised(warning) + ".");
    m_verdict->setText(sentences.join(' '));

    TextTable hypotheses{"", {"", "reproduces", "hypothesis"}};
    for (const Hypothesis& each : audit.hypotheses)
        hypotheses.rows.push_back(
            {"", fmt::format("{} of {}", formatCount(each.agreement.matched), formatCount(each.agreement.of)),
             each.describe() + "."});
    fill(*m_hypotheses, hypotheses);
    for (int row = 0; row < m_hypotheses->rowCount(); ++row) {
        const Fix& fix = audit.hypotheses.begin()[row].fix;
        if (fix.edits.empty())
            continue;
        auto* apply = new QPushButton(tr("Apply"));
        apply->setObjectName(QString("applyHypothesis%1").arg(row));
        connect(
            apply, &QPushButton::clicked, this, [this, fix] { m_workspace.apply(fix); }, Qt::QueuedConnection);
        m_hypotheses->setCellWidget(row, 0, apply);
        m_hypotheses->setColumnWidth(0, fontMetrics().horizontalAdvance(apply->text()) + 20);
    }
    const int lines = std::min(m_hypotheses->rowCount() + 1, 3);
    m_hypotheses->setFixedHeight(lines * m_hypotheses->verticalHeader()->minimumSectionSize() + 2);
    m_hypotheses->setVisible(!audit.hypotheses.empty());

    fill(*m_mismatches, audit.mismatchTable(run, kMostRows));
    m_mismatches->setVisible(!audit.mismatches.empty());
    std::vector<MarkedWindow> marks;
    for (const Mismatch& mismatch : std::span(audit.mismatches).first(std::min(audit.mismatches.size(), kMostRows))) {
        Selection& target = m_targets.emplace_back(mismatch.window, mismatch.window.start).first;
        if (!mismatch.events.empty())
            target = EventRef{mismatch.events.front()};
        marks.push_back({mismatch.key, mismatch.window});
    }
    m_workspace.setAudit(std::move(marks), audit.section(run));
}

} // namespace tidemark
