#include "loops/annotate.h"

#include "loops/annotate_graphs.h"
#include "loops/annotate_remarks.h"
#include "loops/annotate_samples.h"

Annotation *annotate(Profile *profile, GPtrArray *samples)
{
    Annotation *annotation = annotation_new(profile);
    annotation->samples = samples;
    annotate_graphs(annotation);
    annotate_remarks(annotation);
    annotate_samples(annotation);
    return annotation;
}
