#pragma once

#include "syntax/script_error.h"

#include <QPlainTextEdit>

namespace tidemark {

class SqlHighlighter;

/// Edits a job's script. It numbers the lines, covers the passwords, and marks a stage and an error. Places are in
/// bytes of `script`.
class ScriptView : public QPlainTextEdit {
    Q_OBJECT

public:
    ScriptView();

    /// It has the line ends of the script that was shown.
    std::string script() const;
    /// Goes to the first place at which it differs from the one before, unless it is a new document.
    void showScript(const std::string& script, bool isNew);
    void markStage(std::optional<Span> span, bool scrolls);
    void markError(std::optional<Span> span);
    void goTo(Span span);

signals:
    /// The user has changed the text.
    void typed();
    void undoWanted(bool isRedo);
    void left();

protected:
    void changeEvent(QEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QTextCursor cursorOver(Span span) const;
    void paintLineNumbers();
    void showMarks();

    QWidget* m_margin;
    SqlHighlighter* m_highlighter;
    /// What was last shown or typed.
    std::string m_script;
    bool m_hasWindowsLineEnds = false;
    std::optional<Span> m_stage;
    std::optional<Span> m_error;
};

} // namespace tidemark
