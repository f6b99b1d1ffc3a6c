#include "shell/seen_files.h"

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>

namespace tidemark {

QByteArray SeenFiles::digestOf(const QString& path) {
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    // Reading a pipe would take its bytes away.
    return QFileInfo(path).isFile() && file.open(QFile::ReadOnly) && hash.addData(&file) ? hash.result() : QByteArray();
}

void SeenFiles::note(const QString& path, const QByteArray& digest) {
    m_digests[QFileInfo(path).canonicalFilePath()] = digest;
}

bool SeenFiles::hasChanged(const QString& path) const {
    const auto seen = m_digests.find(QFileInfo(path).canonicalFilePath());
    return QFileInfo::exists(path) && seen != m_digests.end() && *seen != digestOf(path);
}

} // namespace tidemark
