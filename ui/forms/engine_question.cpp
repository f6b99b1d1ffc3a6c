#include "forms/engine_question.h"

#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "forms/form_text.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSettings>
#include <QSpinBox>

namespace tidemark {
namespace {

constexpr const char* kRememberedEngine = "job/engine";
constexpr std::string_view kParallelismKey = "engine.parallelism";

} // namespace

EngineQuestion::EngineQuestion(QWidget* parent)
    : QWidget(parent), m_engine(new QComboBox), m_subtasksLabel(new QLabel(tr("with a parallelism of"))),
      m_subtasks(new QSpinBox) {
    for (const EngineTraits& engine : allEngines())
        m_engine->addItem(engine.type == EngineType::Tidemark ? tr("No job: Tidemark's rules") : formText(engine.label),
                          formText(engine.name));
    m_engine->setCurrentIndex(std::max(0, m_engine->findData(QSettings().value(kRememberedEngine))));
    m_engine->setObjectName("jobEngine");
    m_engine->setAccessibleName(tr("Job runs on"));
    m_engine->setToolTip(tr("Tidemark follows that engine's rules, so that it loses and writes what your job does."));

    const Setting& parallelism = *settingsNamed(kParallelismKey).front();
    m_subtasks->setRange(1, static_cast<int>(parallelism.range.max));
    m_subtasks->setObjectName("jobParallelism");
    m_subtasks->setAccessibleName(tr("Parallelism"));
    m_subtasks->setToolTip(formToolTip(formText(parallelism.help)));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_engine);
    layout->addWidget(m_subtasksLabel);
    layout->addWidget(m_subtasks);
    layout->addStretch();
    connect(m_engine, &QComboBox::currentIndexChanged, this, &EngineQuestion::showSubtasks);
    showSubtasks();
}

void EngineQuestion::showSubtasks() {
    const bool hasSubtasks = allEngines()[static_cast<std::size_t>(m_engine->currentIndex())].hasSubtasks;
    m_subtasksLabel->setVisible(hasSubtasks);
    m_subtasks->setVisible(hasSubtasks);
}

void EngineQuestion::applyTo(Json& scenario) const {
    if (m_engine->currentIndex() > 0)
        std::ignore = setSetting(scenario, kEngineKey, m_engine->currentData().toString().toStdString());
    if (m_subtasks->value() > 1 && SettingScope(scenario).applying(kParallelismKey) != nullptr)
        std::ignore = setSetting(scenario, kParallelismKey, std::to_string(m_subtasks->value()));
}

void EngineQuestion::remember() const {
    QSettings().setValue(kRememberedEngine, m_engine->currentData());
}

} // namespace tidemark
