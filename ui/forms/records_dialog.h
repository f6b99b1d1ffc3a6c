#pragma once

#include "formats/scenario/json.h"

#include <QDialog>

class QPlainTextEdit;

namespace tidemark {

/// Edits an input's inline records, one JSON object per line.
class RecordsDialog : public QDialog {
    Q_OBJECT

public:
    RecordsDialog(const Json& records, QWidget* parent);

    /// The dialog can be accepted only while all its lines are valid.
    Json records() const;

private:
    QPlainTextEdit* m_lines;
};

} // namespace tidemark
