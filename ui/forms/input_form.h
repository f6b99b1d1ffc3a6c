#pragma once

#include "forms/form_context.h"

#include <QWidget>

namespace tidemark {

class SettingRow;

/// Some of the settings of an input that is in no scenario yet.
class InputForm : public QWidget {
    Q_OBJECT

public:
    /// Its rows are those for which `hasRow` holds.
    explicit InputForm(const std::function<bool(const Setting&)>& hasRow, QWidget* parent = nullptr);
    ~InputForm() override;

    /// An entry of `inputs`.
    Json input() const;
    void setInput(const Json& input);
    void set(const std::string& key, const std::string& text);
    /// Otherwise it shows only the common settings and those that are set.
    void setShowsAll(bool showsAll);
    bool hasRareSettings() const;

signals:
    void edited();

private:
    ScenarioDocument m_document;
    FormContext m_context{m_document};
    std::vector<SettingRow*> m_rows;
    bool m_showsAll = false;
};

} // namespace tidemark
