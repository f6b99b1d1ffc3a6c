#pragma once

#include "formats/scenario/json.h"
#include "sources/generator_source.h"

namespace tidemark {

/// The settings of a generator whose records last long enough for the job's windows to fire.
Json generatorForJob(const JobPlan& job);

/// Makes up the records of an input that is a table of a job. Tables with the same settings get records that match.
GeneratorSource::RecordMaker recordMakerFor(const InputSettings& input);

} // namespace tidemark
