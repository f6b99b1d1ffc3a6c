#pragma once

#include "panels/card.h"

class QHBoxLayout;
class QTabBar;

namespace tidemark {

/// A card with a row of tabs, and room for controls beside them, above its content.
class TabbedCard : public Card {
public:
    TabbedCard(const QString& name, const QStringList& titles, QWidget* content, QWidget* parent = nullptr);

    QTabBar& tabs() { return *m_tabs; }
    void addControl(QWidget* control);

private:
    QTabBar* m_tabs;
    QHBoxLayout* m_header;
};

} // namespace tidemark
