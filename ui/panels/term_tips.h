#pragma once

#include "teaching/glossary.h"

#include <QString>

namespace tidemark {

/// The manual's glossary, which is built into the program.
const Glossary& glossary();

/// A paragraph of HTML.

/// A tooltip that shows `help`, and then explains the terms in `label` and in `help`. Empty if it has nothing to say.
QString termToolTip(const QString& label, const QString& help = {});

} // namespace tidemark
