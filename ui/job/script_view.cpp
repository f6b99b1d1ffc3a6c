#include "job/script_view.h"

#include "formats/scenario/job_script.h"
#include "forms/form_text.h"
#include "forms/sql_highlighter.h"
#include "panels/card.h"
#include "state/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

namespace tidemark {

ScriptView::ScriptView()
    : m_margin(new QWidget(this)), m_highlighter(new SqlHighlighter(*this, syntax::Dialect::Flink)) {
    setObjectName("script");
    setAccessibleName(tr("The job's script"));
    setFrameShape(QFrame::NoFrame);
    setFont(codeFont());
    setTabChangesFocus(true);
    setUndoRedoEnabled(false);
    setAcceptDrops(false);
    setViewportMargins(fontMetrics().horizontalAdvance("000") + 4, 0, 0, 0);
    m_margin->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_margin, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (const std::string now = script(); std::exchange(m_script, now) != now) {
            m_stage.reset();
            m_error.reset();
            showMarks();
            emit typed();
        }
    });
}

std::string ScriptView::script() const {
    // The plain text would turn each non-breaking space into an ordinary one.
    return document()
        ->toRawText()
        .replace(QChar::LineSeparator, QChar::ParagraphSeparator)
        .replace(QChar::ParagraphSeparator, m_hasWindowsLineEnds ? "\r\n" : "\n")
        .toStdString();
}

void ScriptView::showScript(const std::string& script, bool isNew) {
    if (script == m_script && !isNew)
        return;
    const auto same = static_cast<std::uint32_t>(std::ranges::mismatch(script, m_script).in1 - script.begin());
    const int scrolled = verticalScrollBar()->value();
    m_hasWindowsLineEnds = script.find("\r\n") != std::string::npos;
    m_stage.reset();
    m_error.reset();
    {
        const QSignalBlocker blocker(this);
        setPlainText(formText(script));
    }
    m_script = this->script();
    showMarks();
    if (isNew)
        return;
    verticalScrollBar()->setValue(scrolled);
    setTextCursor(cursorOver({same, same}));
}

QTextCursor ScriptView::cursorOver(Span span) const {
    const auto placeOf = [this](std::uint32_t offset) {
        const auto place = formText(std::string_view(m_script).substr(0, offset)).remove('\r').size();
        return std::min(static_cast<int>(place), document()->characterCount() - 1);
    };
    QTextCursor cursor(document());
    cursor.setPosition(placeOf(span.begin));
    cursor.setPosition(placeOf(span.end), QTextCursor::KeepAnchor);
    return cursor;
}

void ScriptView::markStage(std::optional<Span> span, bool scrolls) {
    if (std::exchange(m_stage, span) != span)
        showMarks();
    if (span && scrolls) {
        goTo({span->end, span->end});
        goTo(*span);
    }
}

void ScriptView::markError(std::optional<Span> span) {
    m_error = span;
    showMarks();
}

void ScriptView::goTo(Span span) {
    setTextCursor(cursorOver({span.begin, span.begin}));
}

void ScriptView::showMarks() {
    const Theme theme(palette());
    QList<QTextEdit::ExtraSelection> marks;
    if (m_stage) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back(QTextEdit::ExtraSelection{cursorOver(*m_stage)});
        mark.format.setBackground(withAlpha(theme.open, 0.16));
    }
    if (m_error) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back(QTextEdit::ExtraSelection{cursorOver(*m_error)});
        if (!mark.cursor.hasSelection())
            mark.cursor.movePosition(QTextCursor::PreviousWord, QTextCursor::KeepAnchor);
        mark.format.setBackground(withAlpha(theme.lost, 0.18));
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(theme.lost);
    }
    for (const Span secret : JobScript{.text = m_script}.secrets()) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back(QTextEdit::ExtraSelection{cursorOver(secret)});
        mark.format.setBackground(theme.muted);
        mark.format.setForeground(theme.muted);
    }
    setExtraSelections(marks);
}

void ScriptView::paintLineNumbers() {
    const Theme theme(palette());
    QPainter painter(m_margin);
    painter.fillRect(m_margin->rect(), theme.card);
    const int wrong = m_error ? cursorOver({m_error->begin, m_error->begin}).blockNumber() : -1;
    for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
        const double top = blockBoundingGeometry(line).translated(contentOffset()).top();
        if (top > height())
            break;
        painter.setPen(line.blockNumber() == wrong ? theme.textOf(Tone::Lost) : theme.muted);
        painter.drawText(QRectF(0, top, m_margin->width() - 3, fontMetrics().height()), Qt::AlignRight,
                         QString::number(line.blockNumber() + 1));
    }
}

bool ScriptView::eventFilter(QObject* watched, QEvent* event) {
    if (watched != m_margin || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    paintLineNumbers();
    return true;
}

void ScriptView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        m_highlighter->rehighlight();
        showMarks();
    }
}

void ScriptView::focusOutEvent(QFocusEvent* event) {
    QPlainTextEdit::focusOutEvent(event);
    emit left();
}

/// The document has the history, so that an applied fix is undone like anything typed.
void ScriptView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Undo) || event->matches(QKeySequence::Redo))
        emit undoWanted(event->matches(QKeySequence::Redo));
    else
        QPlainTextEdit::keyPressEvent(event);
}

void ScriptView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    m_margin->setGeometry(0, 0, viewportMargins().left(), height());
}

} // namespace tidemark
