#pragma once

#include "exchange/export/java_template.h"
#include "exchange/export/notes.h"
#include "model/scenario.h"

namespace tidemark::exporting {

/// Fills in how the job reads each input: from Kafka, or by replaying a file or embedded records.
void fillJobInputs(const Scenario& scenario, JavaTemplate& job, Notes& notes);

} // namespace tidemark::exporting
