#include "forms/setting_editor.h"

#include "forms/form_text.h"
#include "forms/query_editor.h"
#include "forms/records_dialog.h"
#include "forms/text_editor.h"
#include "model/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

class ChoiceEditor : public QComboBox, public SettingEditor {
public:
    ChoiceEditor(const Setting& setting, const EditorHooks& hooks, QWidget* parent) : QComboBox(parent) {
        if (setting.byDefault.empty())
            addItem(formText(setting.whenUnset), QString());
        for (const SettingChoice& choice : setting.choices)
            addItem(formText(choice.label), formText(choice.value));
        connect(this, &QComboBox::currentIndexChanged, this, [this, hooks] { hooks.commit(currentData().toString()); });
    }

    QWidget* widget() override { return this; }

    void display(const QString& given, const QString& byDefault) override {
        const QSignalBlocker quiet(this);
        const QString value = given.isEmpty() ? byDefault : given;
        setCurrentIndex(value.isEmpty() ? 0 : findData(value));
    }
};

class FlagEditor : public QCheckBox, public SettingEditor {
public:
    FlagEditor(const EditorHooks& hooks, QWidget* parent) : QCheckBox(parent) {
        connect(this, &QCheckBox::clicked, this, [hooks](bool checked) {
            hooks.commit(checked ? "true" : "false");
            hooks.finish();
        });
    }

    QWidget* widget() override { return this; }

    void display(const QString& given, const QString& byDefault) override {
        setChecked((given.isEmpty() ? byDefault : given) == "true");
    }
};

class RecordsEditor : public QPushButton, public SettingEditor {
public:
    RecordsEditor(const EditorHooks& hooks, QWidget* parent) : QPushButton(parent) {
        connect(this, &QPushButton::clicked, this, [this, hooks] {
            auto* dialog = new RecordsDialog(records(), this);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QDialog::accepted, this, [dialog, hooks] {
                hooks.commit(formText(toJsonText(dialog->records())));
                hooks.finish();
            });
            dialog->open();
        });
    }

    QWidget* widget() override { return this; }

    void display(const QString& given, const QString& /*byDefault*/) override {
        if (given == m_given && !text().isEmpty())
            return;
        m_given = given;
        setText(formText(countOf(static_cast<std::int64_t>(records().size()), "record") + "…"));
    }

private:
    Json records() const { return parseJson(m_given.toStdString()).value_or(Json::array()); }

    QString m_given;
};

} // namespace

SettingEditor* createEditor(const Setting& setting, const EditorHooks& hooks, QWidget* parent) {
    switch (setting.kind) {
    case SettingKind::Choice:
        return new ChoiceEditor(setting, hooks, parent);
    case SettingKind::Flag:
        return new FlagEditor(hooks, parent);
    case SettingKind::Records:
        return new RecordsEditor(hooks, parent);
    case SettingKind::Query:
        return new QueryEditor(hooks, parent);
    default:
        return new TextEditor(setting, hooks, parent);
    }
}

} // namespace tidemark
