#pragma once

#include <QLabel>

namespace tidemark {

/// A wrapped line of plain text under a field. It takes no room while it is empty.
class FormNote : public QLabel {
public:
    enum class Tone { Hint, Error };

    explicit FormNote(QWidget* parent = nullptr);

    void say(const QString& text, Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Hint;
};

} // namespace tidemark
