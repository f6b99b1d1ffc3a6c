#include "forms/preview_table.h"

#include "forms/form_text.h"
#include "model/time_text.h"

#include <QHeaderView>

#include <algorithm>
#include <numeric>

namespace tidemark {
namespace {

constexpr std::size_t kMaxColumns = 200;
constexpr int kMaxCellLength = 300;
constexpr int kMaxColumnWidth = 260;

std::vector<std::size_t> columnOrder(const Preview& preview, const DataChoices& choices) {
    const std::array chosen{choices.fields.timeField, choices.fields.arrivalField, choices.keyField,
                            choices.valueField};
    std::vector<std::size_t> order(preview.fields.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return std::ranges::find(chosen, preview.fields[i]); });
    order.resize(std::min(order.size(), kMaxColumns));
    return order;
}

QStringList numbersOf(const Preview& preview, std::size_t field) {
    QStringList cells;
    for (const PreviewRow& row : preview.rows) {
        const Expected<double>& number = row.numbers.at(field);
        cells.append(formText(number ? fmt::format("{}", *number) : number.error().message));
    }
    return cells;
}

} // namespace

QString utcText(Timestamp time) {
    return formText(formatIso(time)).replace('T', ' ').remove('Z');
}

PreviewTable::PreviewTable(QWidget* parent) : QTableWidget(parent) {
    setAccessibleName(tr("The first records"));
    setEditTriggers(NoEditTriggers);
    setTabKeyNavigation(false);
    setAlternatingRowColors(true);
    setWordWrap(false);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
}

void PreviewTable::display(const Preview& preview, const DataChoices& choices, const PreviewTimes& times) {
    setColumnCount(0);
    setRowCount(static_cast<int>(preview.rows.size()));
    QStringList lines;
    QStringList faults;
    for (const PreviewRow& row : preview.rows) {
        lines.append(QString::number(row.line));
        faults.append(formText(row.fault));
    }
    setVerticalHeaderLabels(lines);

    if (!faults.join("").isEmpty())
        addColumn(tr("Problem"), faults, true);
    for (const std::size_t field : columnOrder(preview, choices)) {
        QStringList cells;
        for (const PreviewRow& row : preview.rows)
            cells.append(field < row.cells.size() ? formText(row.cells[field]) : QString());
        const std::string& name = preview.fields[field];
        addColumn(formText(name), cells, false);
        if (name == choices.fields.timeField)
            addTimes(tr("→ Event time (UTC)"), times.times);
        if (name == choices.fields.arrivalField)
            addTimes(tr("→ Arrival (UTC)"), times.arrivals);
        if (name == choices.valueField)
            addColumn(tr("→ Number"), numbersOf(preview, field), true);
    }
}

void PreviewTable::addColumn(const QString& title, const QStringList& cells, bool isRead) {
    const int column = columnCount();
    setColumnCount(column + 1);
    setHorizontalHeaderItem(column, new QTableWidgetItem(title));
    QColor tint = palette().color(QPalette::Highlight);
    tint.setAlphaF(0.15F);
    for (int row = 0; row < cells.size(); ++row) {
        auto* item = new QTableWidgetItem(cells[row].left(kMaxCellLength));
        item->setToolTip(item->text().isEmpty() ? QString() : formToolTip(item->text()));
        if (isRead)
            item->setBackground(tint);
        setItem(row, column, item);
    }
    resizeColumnToContents(column);
    setColumnWidth(column, std::min(columnWidth(column), kMaxColumnWidth));
}

void PreviewTable::addTimes(const QString& title, const std::vector<Expected<Timestamp>>& times) {
    QStringList cells;
    for (const Expected<Timestamp>& time : times)
        cells.append(time ? utcText(*time) : formText(time.error().message));
    if (!cells.isEmpty())
        addColumn(title, cells, true);
}

} // namespace tidemark
