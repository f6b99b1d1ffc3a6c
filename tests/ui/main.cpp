#include "ui/widget_test.h"

#include <QApplication>

#include <iostream>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setAttribute(Qt::AA_Use96Dpi);
    const QStringList arguments = QApplication::arguments().mid(1);
    const auto test = tidemark::widgetTests().find(arguments.value(0).toStdString());
    if (test != tidemark::widgetTests().end())
        return test->second(arguments);
    std::cerr << "Usage: ui_tests NAME [Qt Test's arguments]. The names are:\n";
    for (const auto& [name, run] : tidemark::widgetTests())
        std::cerr << "  " << name << '\n';
    return 2;
}
