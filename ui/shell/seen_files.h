#pragma once

#include <QHash>
#include <QString>

namespace tidemark {

/// Remembers what files held when they were opened or saved, to tell whether another program has changed them since.
class SeenFiles {
public:
    /// What a file holds now. It is empty if there is no such file.
    static QByteArray digestOf(const QString& path);

    void note(const QString& path, const QByteArray& digest);
    void note(const QString& path) { note(path, digestOf(path)); }
    /// False for a file that was never noted, and for one that is gone, where there is nothing to lose.
    bool hasChanged(const QString& path) const;

private:
    /// By the path without links.
    QHash<QString, QByteArray> m_digests;
};

} // namespace tidemark
