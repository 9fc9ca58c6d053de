#ifndef TICKWISE_ENGINE_PROGRAM_PROGRAM_SUBJECT_H_
#define TICKWISE_ENGINE_PROGRAM_PROGRAM_SUBJECT_H_

#include <memory>

#include "engine/loop/subject.h"
#include "engine/node/profile.h"
#include "engine/program/program.h"

namespace tickwise {

// `profile` must outlive the result.
std::unique_ptr<Subject> MakeProgramSubject(Program program, const NodeProfile& profile);

}  // namespace tickwise

#endif  // TICKWISE_ENGINE_PROGRAM_PROGRAM_SUBJECT_H_
