#pragma once

#include <memory>
#include <string>
#include <vector>

#include "doxa/model.hpp"
#include "table/labels.hpp"

// Puts a model's answers in terms of the classes of someone's labels.
namespace doxa {

// The classes that labels imply. Part of the standard three is taken for a sample that missed a
// class, except that negative and positive alone are a two-class task unless `may_lack_neutral`.
std::vector<std::string> task_classes(const std::vector<std::string>& label_classes,
                                      bool may_lack_neutral);

// Throws if "0=negative" in the label map was taken both for a file's label and for a model's
// first output, which need not mean the same.
void refuse_shared_numbers(const ModelInfo& model, const Labels& labels);

std::size_t shared_classes(const ModelInfo& info, const std::vector<std::string>& classes);

// The model, made to choose among those of `classes` that it has, and to number them that way.
// There must be at least one.
std::shared_ptr<const Model> adapt_to_classes(std::shared_ptr<const Model> model,
                                              const std::vector<std::string>& classes);

}  // namespace doxa
