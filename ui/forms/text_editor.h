#pragma once

#include "forms/setting_editor.h"

#include <QLineEdit>

class QMenu;

namespace tidemark {

/// Edits any setting that is typed. Fields and paths can also be picked, with a button in the box or Alt+Down.
class TextEditor : public QLineEdit, public SettingEditor {
    Q_OBJECT

public:
    TextEditor(const Setting& setting, EditorHooks hooks, QWidget* parent);

    QWidget* widget() override { return this; }
    void display(const QString& given, const QString& byDefault) override;
    bool revert() override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void addPicker();
    void browse();
    void offerFields();
    void offerItem(QMenu& menu, const QString& item);
    void showGiven();
    void commit(const QString& value);
    void choose(const QString& value);

    const Setting& m_setting;
    EditorHooks m_hooks;
    QAction* m_picker = nullptr;
    QString m_given;
    bool m_isCommitting = false;
    bool m_hasUncommitted = false;
};

} // namespace tidemark
