#pragma once

#include "model/raw_batch.h"

#include <string_view>

namespace tidemark {

/// Looks through text for dates such as `14/03/2026` that show whether the day or the month comes first.
class DateOrderSurvey {
public:
    void scan(std::string_view text);

    bool sawDate() const { return m_sawDate; }
    /// Unknown if no date tells, or if they disagree.
    DateOrder order() const;

private:
    bool m_sawDate = false;
    bool m_sawDayFirst = false;
    bool m_sawMonthFirst = false;
};

} // namespace tidemark
