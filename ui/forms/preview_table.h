#pragma once

#include "sources/scenario_proposal.h"

#include <QTableWidget>

namespace tidemark {

/// Such as `2026-03-14 09:00:01`.
QString utcText(Timestamp time);

/// The first records of a file. The times as they are read come first, then the chosen fields, then the rest.
class PreviewTable : public QTableWidget {
    Q_OBJECT

public:
    explicit PreviewTable(QWidget* parent = nullptr);

    void display(const Preview& preview, const DataChoices& choices, const PreviewTimes& times);

private:
    void addColumn(const QString& title, const QStringList& cells, bool isRead);
    void addTimes(const QString& title, const std::vector<Expected<Timestamp>>& times);
};

} // namespace tidemark
