#include <exception>
#include <new>
#include <utility>

#include "cli/parse.h"

namespace ridgelab::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;

void run_command(Command& command, Context& context) {
  check_format(context.output);
  context.check_outputs();
  if (io::Path(context.save).has_extension() && io::extension_of(context.save) != ".json") {
    context.note(
        {{"saved_as_json", "--save writes JSON, for ridgelab to read again. -o writes tables."}});
  }
  Result result = command.run(context);
  const std::vector<Note> from_inputs = std::exchange(context.notes, {});
  result.notes.insert(result.notes.begin(), from_inputs.begin(), from_inputs.end());
  context.output.render.threads = context.threads;
  show(result, context.output);
  command.shown();
}

int run_program(int argc, const char* const* argv) {
  Context context;
  const auto fail = [&](std::string_view message, int status) {
    // How the file was read is often the cause.
    for (const Note& note : context.notes) print_note(note);
    print_error(message);
    return status;
  };
  try {
    if (const auto command = parse(argc, argv, context)) run_command(*command, context);
    return 0;
  } catch (const InputError& error) {
    return fail(error.what(), exit_bad_input);
  } catch (const Cancelled&) {
    return fail("interrupted; run the same command again to resume", exit_failure);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; try fewer columns, levels or --threads, or a larger machine",
                exit_failure);
  } catch (const std::exception& error) {
    return fail(error.what(), exit_failure);
  }
}

}  // namespace
}  // namespace ridgelab::cli

int main(int argc, char** argv) { return ridgelab::cli::run_program(argc, argv); }
