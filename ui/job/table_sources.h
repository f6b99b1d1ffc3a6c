#pragma once

#include "state/workspace.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QMenu;
class QPushButton;
class QScrollArea;

namespace tidemark {

/// Says where each table of a job is read from, and lets the user choose.
class TableSources : public QWidget {
    Q_OBJECT

public:
    explicit TableSources(Workspace& workspace);

    /// Reads a file for the table that has its name, or its topic's. False if there is no such table.
    bool takeFile(const QString& path);

    /// Pairs of a table and a file, a scenario or `made-up`.
    void pointAtFiles(const std::vector<std::pair<std::string, QString>>& files);

signals:
    void failed(const QString& message);
    void auditWanted();

private:
    /// Entries of `inputs`. Each takes the place of the one with its name, in one step.
    void point(const std::vector<Json>& inputs);

    void pointAtConnectors(const std::vector<std::string>& tables);
    /// For each made-up table, a file in the script's folder that is named like it.
    std::vector<std::pair<std::string, QString>> filesNearby() const;
    std::vector<std::string> madeUpWithConnector() const;
    void rebuild();
    void fillMenu(QMenu& menu, std::size_t index);
    void askForPartitions(std::size_t index);
    void showSettings(std::size_t index);
    void showPartitions();

    Workspace& m_workspace;
    QScrollArea* m_rows;
    QPushButton* m_useFiles;
    QPushButton* m_useConnectors;
    /// For each input.
    std::vector<QLabel*> m_partitions;
    /// What the rows say, so that they are made anew only if that changes.
    QStringList m_shown;
};

} // namespace tidemark
