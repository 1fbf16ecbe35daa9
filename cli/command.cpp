#include "command.hpp"

#include "jobs.hpp"
#include "output.hpp"
#include "terminal.hpp"

#include <abut/io/parse/text.hpp>
#include <abut/io/report/html_report.hpp>
#include <abut/runtime/version.hpp>

#include <CLI/CLI.hpp>

#include <cstdio>
#include <iostream>

namespace abut::cli {
namespace {

constexpr int kPassed = 0;
constexpr int kFailed = 1;
constexpr int kCouldNotCheck = 2;

constexpr const char* kFooter = R"(Examples:
  abut check engine.glb --clearance 0.5    parts that collide or come within 0.5
  abut check base.stl arm.stl --json       the same across files, as JSON
  abut check engine.glb --html report.html the findings in a 3D view
  abut check ducts.ifc --against walls.ifc only the pairs between two trades
  abut self scan.ply                       where a mesh passes through itself
  abut sweep frames/*.obj                  where a deforming mesh hits itself
  abut info engine.glb                     what was read

Formats: OBJ, STL, PLY, OFF, 3MF, glTF, GLB, COLLADA, FBX, Gmsh, Medit, VTK, and JSON scenes.
STEP and IFC need the Python package's command: pip install "abut[step,ifc]"
Exit status: 0 passed, 1 findings that fail the check, 2 could not check.)";

CLI::App* add_job(CLI::App& app, Request& request, const char* name, const char* purpose,
                  const char* examples) {
  CLI::App* const job = app.add_subcommand(name, purpose);
  job->footer(std::string("Examples:\n") + examples);
  job->add_flag("--json", request.json, "Print JSON in place of a table");
  job->add_option("--threads", request.threads, "Use at most N threads (default 0: all cores)")
      ->option_text("N");
  return job;
}

CLI::App* add_check(CLI::App& app, Request& request) {
  CLI::App* const check = add_job(
      app, request, "check", "Find the parts that collide, touch or come too close",
      "  abut check engine.glb --html report.html\n  abut check base.stl arm.stl --clearance 0.5 "
      "--json > known.json\n"
      "  abut check base.stl arm.stl --clearance 0.5 --baseline known.json --ignore 'bolt*'");
  check
      ->add_option(
          "FILE", request.files,
          "Model or scene files, in one coordinate system. Lengths are in the unit of the first")
      ->required();
  check->add_option("--clearance", request.clearance, "Also report gaps of at most D (default 0)")
      ->option_text("D");
  check
      ->add_option("--touch", request.touch,
                   "Count gaps and overlaps of at most T as touching (default: 1e-5 of the model's "
                   "size, or more if its precision needs it)")
      ->option_text("T");
  check
      ->add_option("--fail-on", request.fail_on,
                   "The statuses that give exit 1, with commas between, from inside, penetrating, "
                   "self, close and touching; or none (default: all but touching)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("LIST");
  check
      ->add_option("--ignore", request.ignore,
                   "Leave out the parts whose name, IFC GlobalId or IFC class matches, or with A:B "
                   "the pairs; * and ? are wildcards. May be repeated")
      ->allow_extra_args(false)
      ->option_text("PATTERN");
  check
      ->add_option("--baseline", request.baseline,
                   "Accept each pair that an earlier --json report has with the same status, or "
                   "with an overlap that is now milder")
      ->option_text("FILE");
  check
      ->add_option("--against", request.against,
                   "Check only the pairs with one part from these files and one from the others")
      ->option_text("FILE...");
  check->add_option("--csv", request.csv, "Also write the findings to FILE as CSV")
      ->option_text("FILE");
  check->add_flag("--self", request.self, "Also find the meshes that pass through themselves");
  return check;
}

CLI::App* add_sweep(CLI::App& app, Request& request) {
  CLI::App* const sweep =
      add_job(app, request, "sweep", "Find where a deforming mesh hits itself between frames",
              "  abut sweep frames/*.obj\n  abut sweep t0.ply t1.ply --thickness 0.001 "
              "--skip-initial --json");
  sweep
      ->add_option("FRAME", request.files,
                   "Two or more mesh files with the same triangles, in order")
      ->required();
  sweep
      ->add_option("--thickness", request.thickness,
                   "Count a vertex and a face, or two edges, as in contact within D (default 0)")
      ->option_text("D");
  sweep->add_flag("--skip-initial", request.skip_initial,
                  "Leave out the pairs that are already in contact at the first frame of a step");
  return sweep;
}

int complain(const std::string& cause) {
  std::cerr << "abut: " << detail::printable(cause) << '\n';
  return kCouldNotCheck;
}

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Collision detection for 3D models.", "abut");
  app.footer(kFooter);
  app.allow_windows_style_options(false);
  app.require_subcommand(0, 1);
  const SimdTarget simd = simd_target();
  app.set_version_flag("--version", std::string("abut ") + version() + " (" + simd.name + ", " +
                                        std::to_string(simd.lanes) + " lanes)");

  Request request;
  CLI::App* const check = add_check(app, request);
  CLI::App* const self = add_job(app, request, "self", "Find where a mesh passes through itself",
                                 "  abut self scan.ply\n  abut self scan.ply --json");
  CLI::App* const info =
      add_job(app, request, "info", "Show the parts, triangle counts and bounds of a file",
              "  abut info engine.glb\n  abut info engine.glb --json");
  CLI::App* const sweep = add_sweep(app, request);
  for (CLI::App* const job : {check, self, sweep}) {
    job->add_option("--html", request.html,
                    "Also write an HTML page with a 3D view, which works offline")
        ->option_text("FILE");
  }
  for (CLI::App* const job : {check, info}) {
    job->add_flag(
        "--split", request.split,
        "Make a part of each connected piece, for an assembly that was exported as one mesh");
    job->add_flag("--groups", request.groups,
                  "Make a part of each OBJ group and Gmsh physical volume");
    job->add_option(
           "--deflection", request.deflection,
           "Tessellate STEP to within D mm (default 0.01), and IFC to within D m (default 0.001)")
        ->option_text("D");
  }
  for (CLI::App* const job : {check, self}) {
    job->add_option(
           "--volume", request.volume,
           "The kind of bounding volume in the trees, which changes only the speed (default box)")
        ->check(CLI::IsMember({"aabb", "sphere", "box", "kdop"}))
        ->option_text("aabb|sphere|box|kdop");
    job->add_flag("--stats", request.stats,
                  "Print the numbers of volume and triangle tests on standard error");
  }
  for (CLI::App* const job : {self, info}) {
    job->add_option("FILE", request.files,
                    job == info ? "A model or scene file" : "A model file, read as one mesh")
        ->required()
        ->expected(1);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request_for_text) {
    return app.exit(request_for_text);
  } catch (const CLI::ParseError& error) {
    return complain(std::string(error.what()) + " (see abut --help)");
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kCouldNotCheck;
  }

  require_safe_outputs(request);
  if (!request.html.empty()) detail::require_viewer();
  const Outcome outcome = check->parsed()   ? run_check(request)
                          : self->parsed()  ? run_self(request)
                          : sweep->parsed() ? run_sweep(request)
                                            : run_info(request);
  write_outputs(request, outcome);
  if (!(std::cout << outcome.text << std::flush)) return complain("cannot write the report");
  std::cerr << outcome.remarks;
  return outcome.passed ? kPassed : kFailed;
}

}  // namespace

int run(int argc, const char* const* argv) {
  const Terminal terminal;
  try {
    return parse_and_run(argc, argv);
  } catch (const std::bad_alloc&) {
    return complain("out of memory");
  } catch (const std::exception& error) {
    return complain(error.what());
  }
}

}  // namespace abut::cli
