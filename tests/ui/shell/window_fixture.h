#pragma once

#include "shell/main_window.h"
#include "support/temporary_folder.h"

#include <QAbstractButton>
#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QTest>

namespace tidemark {

/// A main window with settings of its own, and the means to work it.
class WindowFixture {
protected:
    void openWindow(QSize size = {1440, 900}) {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(m_folder.path()));
        m_window = std::make_unique<MainWindow>();
        m_window->resize(size);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    template <typename Type>
    Type* child(const QString& name) const {
        return m_window->findChild<Type*>(name);
    }

    SessionLink& link() const { return m_window->workspace().link; }
    QString counter(const QString& name) const { return child<QAbstractButton>(name)->text(); }
    void trigger(const QString& name) const { child<QAction>(name)->trigger(); }

    void type(const QString& path, const QString& text) const {
        auto* edit = child<QLineEdit>(path);
        edit->setFocus();
        edit->selectAll();
        QTest::keyClicks(edit, text);
        QTest::keyClick(edit, Qt::Key_Return);
    }

    TemporaryFolder m_folder;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace tidemark
