#pragma once

#include "state/workspace.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;
class QLabel;

namespace tidemark {

/// The doctor's findings, each with a way there and a fix.
class FindingsList : public QWidget {
    Q_OBJECT

public:
    explicit FindingsList(Workspace& workspace, QWidget* parent = nullptr);

signals:
    void tuningWanted();

private:
    class Entry;

    void refresh();

    Workspace& m_workspace;
    QVBoxLayout* m_layout;
    QLabel* m_heading;
    Entry* m_remedy = nullptr;
    /// They are kept and refilled, so that a button stays under the pointer while the numbers change.
    std::vector<Entry*> m_entries;
};

} // namespace tidemark
