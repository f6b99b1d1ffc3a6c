#pragma once

#include "analysis/doctor/doctor.h"
#include "view/picture.h"

namespace tidemark {

/// Changes a request to the view, range and selection in which the finding's cause is plain.
ViewRequest viewOfFinding(const Finding& finding, const Picture& picture, ViewRequest request = {});

} // namespace tidemark
