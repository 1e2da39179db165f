; Installs for the current user, with no need for an administrator. wrap.py gives the defines.

; NSIS as released for Windows has only 32-bit stubs, and Wine without wine32 runs only 64-bit ones.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!define TITLE "Bandit Desktop"
!define FOLDER "$LOCALAPPDATA\Programs\${TITLE}"
!define PROGRAM "${FOLDER}\${TITLE}.exe"
!define SHORTCUT "$SMPROGRAMS\${TITLE}.lnk"
; Windows keeps this folder on each user's PATH, so the installer need not edit that.
!define COMMANDS "$LOCALAPPDATA\Microsoft\WindowsApps"
!define FILE_TYPE "BanditDesktop.Results"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\BanditDesktop"

Name "${TITLE}"
BrandingText "${TITLE} ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "${FOLDER}"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${TITLE} ${VERSION}, a simulator for multi-armed bandits, for your account only.$\r$\n$\r$\nIt is free software under the MIT licence."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Please close ${TITLE} first." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only what the installer put there goes, never a file that the user saved beside it.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "${FOLDER}\bandit-desktop.exe"
  RMDir /r "${FOLDER}\_internal"
  Delete "${PROGRAM}"
  Delete "${FOLDER}\bandit-desktop.exe"
  Delete "${FOLDER}\Uninstall.exe"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section
  !insertmacro RemoveProgram ; An earlier version's libraries must not mix with these.
  SetOutPath "${FOLDER}"
  File /r "${FILES}"
  WriteUninstaller "${FOLDER}\Uninstall.exe"
  SetOutPath "${COMMANDS}"
  File "${SHIM}"
  SetOutPath "$DOCUMENTS" ; Where the shortcut starts the program.
  CreateShortcut "${SHORTCUT}" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\.bandit" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "${TITLE} results"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${LISTING}" DisplayName "${TITLE}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "${FOLDER}"
  WriteRegStr HKCU "${LISTING}" UninstallString '"${FOLDER}\Uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"${FOLDER}\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KIBIBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  RMDir "${FOLDER}"
  RMDir /r "$LOCALAPPDATA\bandit-desktop\Cache"
  Delete "${COMMANDS}\bandit-desktop.cmd"
  Delete "${SHORTCUT}"

  ReadRegStr $0 HKCU "${CLASSES}\.bandit" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "${CLASSES}\.bandit"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  !insertmacro AnnounceFileTypes
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
