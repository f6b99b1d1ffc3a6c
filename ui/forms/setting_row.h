#pragma once

#include "forms/form_context.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace tidemark {

class FormNote;
class SettingEditor;

/// One setting of the document: its label, its control and what is wrong with it.
class SettingRow : public QWidget {
    Q_OBJECT

public:
    SettingRow(FormContext& context, const Setting& setting, std::size_t input, QWidget* parent);

    /// Shows the document's value. A rare setting shows only if it is set or wrong, or with `showAll`.
    void refresh(bool showAll);
    /// The same for every row, so that their controls line up.
    static int labelWidth(const QFontMetrics& metrics);
    /// It shows only under "More".
    bool isExtra() const { return m_isExtra; }
    bool applies() const { return m_applies; }
    const Setting& setting() const { return m_setting; }

protected:
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QSlider* makeSlider();
    QString nameFor(const std::string& path) const;
    void showLabel(const QString& label);
    void adoptControl(QWidget* control, const QString& name);
    void commit(const QString& value);
    QStringList knownFields() const;
    QMap<QString, QStringList> knownTables() const;
    void showProblem(const std::string& path);
    void showSlider(const std::string& value);
    void fitLabel();

    FormContext& m_context;
    const Setting& m_setting;
    std::size_t m_input;
    QLabel* m_label;
    SettingEditor* m_editor = nullptr;
    QSlider* m_slider = nullptr;
    FormNote* m_note;
    bool m_applies = false;
    bool m_isExtra = false;
};

} // namespace tidemark
