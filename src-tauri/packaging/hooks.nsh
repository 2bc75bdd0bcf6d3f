; Steps for Tauri's Windows installer. `cargo xtask package` puts BALEEN_FOR_EACH_EXTENSION before them.

!define BALEEN_CLASS "Baleen.File"

!macro BALEEN_OFFER EXTENSION
  WriteRegStr SHCTX "Software\Classes\.${EXTENSION}\OpenWithProgids" "${BALEEN_CLASS}" ""
!macroend

!macro BALEEN_WITHDRAW EXTENSION
  DeleteRegValue SHCTX "Software\Classes\.${EXTENSION}\OpenWithProgids" "${BALEEN_CLASS}"
!macroend

; PowerShell does it, because NSIS would cut a long PATH short.
!macro BALEEN_PATH ACTION
  nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$INSTDIR\path.ps1" ${ACTION}'
  Pop $0
!macroend

; Tauri asks only about the app, and only after these hooks. Here the user can still cancel with nothing changed.
!macro BALEEN_CLOSE_PROGRAMS
  !insertmacro CheckIfAppIsRunning "$INSTDIR\${MAINBINARYNAME}.exe" "${PRODUCTNAME}"
  !insertmacro CheckIfAppIsRunning "$INSTDIR\baleen.exe" "baleen.exe"
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro BALEEN_CLOSE_PROGRAMS
!macroend

!macro NSIS_HOOK_POSTINSTALL
  WriteRegStr SHCTX "Software\Classes\${BALEEN_CLASS}\DefaultIcon" "" '"$INSTDIR\${MAINBINARYNAME}.exe",0'
  WriteRegStr SHCTX "Software\Classes\${BALEEN_CLASS}\shell\open\command" "" '"$INSTDIR\${MAINBINARYNAME}.exe" "%1"'
  ; Tells Windows to pass over this class when it picks a default.
  WriteRegNone SHCTX "Software\Classes\${BALEEN_CLASS}" "AllowSilentDefaultTakeOver"
  !insertmacro BALEEN_FOR_EACH_EXTENSION BALEEN_OFFER
  !insertmacro BALEEN_PATH add
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro BALEEN_CLOSE_PROGRAMS
  !insertmacro BALEEN_PATH remove
  !insertmacro BALEEN_FOR_EACH_EXTENSION BALEEN_WITHDRAW
  DeleteRegKey SHCTX "Software\Classes\${BALEEN_CLASS}"
!macroend
