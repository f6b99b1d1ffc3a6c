#include "job/table_sources.h"

#include "formats/rows/table_format.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_table.h"
#include "forms/connect_dialog.h"
#include "forms/form_text.h"
#include "forms/setting_row.h"
#include "model/address.h"
#include "model/text.h"
#include "panels/card.h"
#include "shell/prompts.h"
#include "sources/job_inputs.h"
#include "sources/table_connectors.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

QString asButtonText(const std::string& text) {
    return formText(abridged(text, 40)).replace('&', "&&");
}

std::string describeSource(const SourceSettings& source) {
    if (source.type == InputType::Generator || source.type == InputType::Inline)
        return source.type == InputType::Generator ? "made-up rows" : "records of its own";
    if (source.type == InputType::Kafka)
        return fmt::format("topic {}", fmt::join(source.network.topics, ", "));
    return source.path.empty() ? describeEndpoint(source) : std::filesystem::path(source.path).filename().string();
}

bool isNamedLike(const QFileInfo& file, const InputSettings& input) {
    const auto startsWith = [&](std::string_view name) {
        return !name.empty() && file.fileName().startsWith(formText(name) + ".", Qt::CaseInsensitive);
    };
    return !isJobFile(file.filesystemFilePath()) &&
           (startsWith(input.name) || startsWith(tableOf(input).option("topic")));
}

bool hasOwnConnector(const InputSettings& input) {
    std::vector<std::string> warnings;
    try {
        return inputOfConnector(tableOf(input), false, warnings).value("type", "") != "generator";
    } catch (const ScriptError&) { // it says why when it is chosen
        return true;
    }
}

} // namespace

TableSources::TableSources(Workspace& workspace)
    : m_workspace(workspace), m_rows(new QScrollArea),
      m_useFiles(makePrimaryButton(tr("Read the files beside the script"))),
      m_useConnectors(new LinkButton(tr("Read what the script connects to"))) {
    m_rows->setAccessibleName(tr("Where each table is read from"));
    m_rows->setWidgetResizable(true);
    m_rows->setFrameShape(QFrame::NoFrame);
    m_rows->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_useFiles->setObjectName("useFiles");
    m_useFiles->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_useConnectors->setObjectName("useConnectors");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 2, 0);
    layout->setSpacing(3);
    layout->addWidget(makeHeading(m_rows->accessibleName()));
    layout->addWidget(m_rows);
    layout->addWidget(m_useFiles);
    layout->addWidget(m_useConnectors, 0, Qt::AlignLeft);
    connect(m_useFiles, &QPushButton::clicked, this, [this] { pointAtFiles(filesNearby()); });
    connect(m_useConnectors, &QPushButton::clicked, this, [this] { pointAtConnectors(madeUpWithConnector()); });
    // Later, since a row's own menu may have made the edit.
    connect(&workspace.document, &ScenarioDocument::edited, this, &TableSources::rebuild, Qt::QueuedConnection);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &TableSources::showPartitions);
}

std::vector<std::pair<std::string, QString>> TableSources::filesNearby() const {
    const ScenarioDocument& document = m_workspace.document;
    std::vector<std::pair<std::string, QString>> files;
    const QFileInfoList entries = QDir(document.folder()).entryInfoList(QDir::Files);
    for (const InputSettings& input : document.scenario().inputs) {
        const auto file =
            std::ranges::find_if(entries, [&](const QFileInfo& entry) { return isNamedLike(entry, input); });
        if (input.source.type == InputType::Generator && file != entries.end())
            files.emplace_back(input.name, file->absoluteFilePath());
    }
    return files;
}

std::vector<std::string> TableSources::madeUpWithConnector() const {
    std::vector<std::string> tables;
    for (const InputSettings& input : m_workspace.document.scenario().inputs) {
        if (input.source.type == InputType::Generator && hasOwnConnector(input))
            tables.push_back(input.name);
    }
    return tables;
}

bool TableSources::takeFile(const QString& path) {
    const Scenario& scenario = m_workspace.document.scenario();
    if (!m_workspace.document.hasJob() || !scenario.policy.job)
        return false;
    const auto table = std::ranges::find_if(
        scenario.inputs, [&](const InputSettings& input) { return isNamedLike(QFileInfo(path), input); });
    if (table != scenario.inputs.end())
        pointAtFiles({{table->name, QFileInfo(path).absoluteFilePath()}});
    return table != scenario.inputs.end();
}

void TableSources::pointAtFiles(const std::vector<std::pair<std::string, QString>>& files) {
    std::vector<Json> inputs;
    for (const auto& [table, path] : files) {
        const Scenario& scenario = m_workspace.document.scenario();
        if (!scenario.policy.job || std::ranges::count(scenario.inputs, table, &InputSettings::name) == 0)
            return emit failed(tr("There is no job that reads a table called \"%1\".").arg(formText(table)));
        const Expected<Json> input = inputForTable(table, path.toStdString(), m_workspace.document.folder());
        if (!input)
            return emit failed(formText(input.error().message));
        inputs.push_back(*input);
    }
    point(inputs);
}

void TableSources::pointAtConnectors(const std::vector<std::string>& tables) {
    const Scenario& scenario = m_workspace.document.scenario();
    std::vector<Json> inputs;
    std::vector<std::string> warnings;
    try {
        for (const InputSettings& input : scenario.inputs) {
            if (std::ranges::count(tables, input.name) > 0)
                inputs.push_back(inputOfConnector(tableOf(input), false, warnings));
        }
    } catch (const ScriptError& error) {
        return emit failed(formText(JobScript{"job", scenario.policy.job->script}.describe(error).message));
    }
    point(inputs);
}

void TableSources::point(const std::vector<Json>& inputs) {
    ScenarioDocument& document = m_workspace.document;
    Json json = document.json();
    for (Json& old : json["inputs"]) {
        for (const Json& input : inputs)
            old = old.value("name", Json("")) == input["name"] ? input : old;
    }
    json = withScript(json, document.script(), document.folder());
    if (const auto parsed = parseScenario(json, document.folder())) {
        Scenario chosen = parsed->scenario;
        std::erase_if(chosen.inputs, [&](const InputSettings& each) {
            return std::ranges::none_of(inputs, [&](const Json& input) { return input["name"] == each.name; });
        });
        if (!mayReachOut(*this, chosen))
            return;
    }
    document.finishEdit();
    document.edit(std::move(json), tr("Read a table from elsewhere"));
    document.finishEdit();
    m_workspace.showOverview();
}

void TableSources::fillMenu(QMenu& menu, std::size_t index) {
    const InputSettings& input = m_workspace.document.scenario().inputs.at(index);
    const std::string table = input.name;
    menu.addAction(tr("A &File or a Dump…"), this, [this, table] {
        const QString path = QFileDialog::getOpenFileName(this, tr("Open the records of %1").arg(formText(table)),
                                                          formText(m_workspace.document.folder().string()));
        if (!path.isEmpty())
            pointAtFiles({{table, path}});
    });
    menu.addAction(tr("What the &Script Connects To"), this, [this, table] { pointAtConnectors({table}); })
        ->setEnabled(hasOwnConnector(input));
    menu.addAction(tr("Another &Connection…"), this, [this, table] {
        if (ConnectDialog dialog(this); dialog.exec() == QDialog::Accepted) {
            Json connection = dialog.input();
            connection["name"] = table;
            point({connection});
        }
    });
    menu.addAction(tr("&Made-up Rows"), this, [this, table] { pointAtFiles({{table, "made-up"}}); });
    menu.addSeparator();
    menu.addAction(tr("Number of &Partitions…"), this, [this, index] { askForPartitions(index); })
        ->setEnabled(input.source.type == InputType::File);
    menu.addAction(tr("Se&ttings…"), this, [this, index] { showSettings(index); });
}

void TableSources::askForPartitions(std::size_t index) {
    ScenarioDocument& document = m_workspace.document;
    const std::string table = document.scenario().inputs.at(index).name;
    bool isGiven = false;
    const int count = QInputDialog::getInt(
        this, tr("Partitions"), tr("A dump does not show an empty partition. How many does the topic have?"),
        m_partitions.at(index)->text().section(' ', 0, 0).toInt(), 1, 100'000, 1, &isGiven);
    Json json = document.json();
    if (!isGiven)
        return;
    if (const auto done =
            completeJobInputs(json, document.folder(), {.partitions = {{table, count}}, .makesUpRows = true}))
        document.edit(std::move(json), tr("Set the partitions"));
    else
        emit failed(formText(done.error().message));
}

void TableSources::showSettings(std::size_t index) {
    ScenarioDocument& document = m_workspace.document;
    FormContext context{document};
    QDialog dialog(this);
    dialog.setWindowTitle(tr("How %1 is read").arg(formText(document.scenario().inputs.at(index).name)));
    auto* form = new QWidget;
    auto* rows = new QVBoxLayout(form);
    for (const Setting& setting : allSettings()) {
        // The script says which time a row has.
        if (!setting.isPerInput() || setting.key == "name" || setting.key.starts_with("time_"))
            continue;
        auto* row = new SettingRow(context, setting, index, form);
        rows->addWidget(row);
        row->refresh(true);
        connect(&document, &ScenarioDocument::edited, row, [row] { row->refresh(true); });
    }
    rows->addStretch(1);
    auto* scrolled = new QScrollArea;
    scrolled->setWidgetResizable(true);
    scrolled->setWidget(form);
    auto* close = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(close, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(scrolled);
    layout->addWidget(close);
    dialog.resize(460, 520);
    dialog.exec();
    for (QWidget* child : form->findChildren<QWidget*>())
        child->blockSignals(true);
}

void TableSources::rebuild() {
    constexpr int kMostRowsInView = 5;
    const Scenario& scenario = m_workspace.document.scenario();
    setVisible(m_workspace.document.hasJob() && scenario.policy.job);
    if (isHidden())
        return;
    QStringList names;
    for (const auto& [table, path] : filesNearby())
        names << QFileInfo(path).fileName().replace('&', "&&");
    m_useFiles->setText(names.size() > 2 ? tr("Read the %1 files beside the script").arg(names.size())
                                         : tr("Read %1").arg(names.join(tr(" and "))));
    m_useFiles->setVisible(!names.isEmpty());
    m_useConnectors->setVisible(!madeUpWithConnector().empty());

    QStringList shown;
    for (const InputSettings& input : scenario.inputs)
        shown << formText(abridged(input.name, 16)) << asButtonText(describeSource(input.source));
    if (std::exchange(m_shown, shown) == shown)
        return;
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(1, 1);
    m_partitions.clear();
    for (int row = 0; row < std::ssize(scenario.inputs); ++row) {
        auto* name = new QLabel(shown[2 * row]);
        name->setTextFormat(Qt::PlainText);
        auto* source = new QPushButton(shown[2 * row + 1]);
        source->setObjectName("source." + name->text());
        source->setAccessibleName(tr("Where %1 is read from").arg(name->text()));
        source->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* menu = new QMenu(source);
        connect(menu, &QMenu::aboutToShow, this, [this, menu, row] {
            menu->clear();
            fillMenu(*menu, static_cast<std::size_t>(row));
        });
        source->setMenu(menu);
        grid->addWidget(name, row, 0);
        grid->addWidget(source, row, 1);
        grid->addWidget(m_partitions.emplace_back(new QLabel), row, 2);
    }
    auto* audit = new LinkButton(tr("Compare with the real job's output…"));
    audit->setObjectName("auditSink");
    connect(audit, &QPushButton::clicked, this, &TableSources::auditWanted);
    grid->addWidget(audit, grid->rowCount(), 0, 1, 3, Qt::AlignLeft);
    if (QWidget* old = m_rows->takeWidget())
        old->deleteLater();
    m_rows->setWidget(content);
    content->setBackgroundRole(QPalette::Base);
    m_rows->setFixedHeight(content->sizeHint().height() * std::min(grid->rowCount(), kMostRowsInView) /
                           grid->rowCount());
    showPartitions();
}

void TableSources::showPartitions() {
    const Picture* picture = m_workspace.link.picture();
    const bool isKnown =
        picture != nullptr && picture->job && picture->job->partitionCounts.size() == m_partitions.size();
    for (std::size_t input = 0; input < m_partitions.size(); ++input)
        m_partitions[input]->setText(isKnown ? formText(countOf(picture->job->partitionCounts[input], "partition"))
                                             : QString());
}

} // namespace tidemark
