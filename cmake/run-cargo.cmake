# A script: builds the static archive with ${CARGO} and ${FLAGS}, and copies it to ${ARCHIVE}.
# The user's settings can move cargo's output, so this takes the path from cargo's report.

execute_process(
  COMMAND "${CARGO}" rustc --locked --lib --crate-type staticlib ${FLAGS}
    --message-format json-render-diagnostics
  OUTPUT_VARIABLE report COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[^\n]*\"crate_types\":.\"staticlib\"[^\n]*" artifact "${report}")
string(JSON built GET "${artifact}" filenames 0)
execute_process(COMMAND "${CMAKE_COMMAND}" -E copy "${built}" "${ARCHIVE}" COMMAND_ERROR_IS_FATAL ANY)
