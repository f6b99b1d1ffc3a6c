#pragma once

#include "forms/setting_editor.h"

#include <QPlainTextEdit>

class QPushButton;
class QSyntaxHighlighter;

namespace tidemark {

/// Edits a join's SQL, in colour. Its button starts a query, and then lists the tables and their columns.
class QueryEditor : public QPlainTextEdit, public SettingEditor {
    Q_OBJECT

public:
    QueryEditor(EditorHooks hooks, QWidget* parent);

    QWidget* widget() override { return this; }
    QWidget* companion() override;
    void display(const QString& given, const QString& byDefault) override;
    void markError(const QString& message) override;

protected:
    void changeEvent(QEvent* event) override;

private:
    void startQuery();
    void enlarge();
    void offerColumns();

    EditorHooks m_hooks;
    QPushButton* m_button;
    QSyntaxHighlighter* m_highlighter;
    /// What the document was last told, or last said.
    QString m_text;
    QString m_error;
};

} // namespace tidemark
