#include "features/table.h"

const struct feature *const feature_table[] = {
#define X(name) &name##_feature,
    FEATURES(X)
#undef X
        NULL};
