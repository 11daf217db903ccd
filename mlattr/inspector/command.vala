// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.Command {
    OPEN,
    RELOAD,
    COMPARE,
    ATTACH,
    SAVE,
    SAVE_AS,
    SAVE_SELECTION,
    SAVE_SELECTION_STRIPPED,
    EXPORT_NPY,
    EXPORT_SAFETENSORS,
    EXPORT_ALL,
    EXPORT_ALL_IRPA,
    REPLACE,
    REPLACE_ALL,
    CLOSE;

    /** Lists all commands but CLOSE, for which GTK has an action. */
    public static Command[] list_actions () {
        Command[] commands = {};

        for (var i = 0; i < Command.CLOSE; i++) {
            commands += (Command) i;
        }
        return commands;
    }

    public static Command from_action_name (string name) {
        return (Command) ((EnumClass) typeof (Command).class_ref ()).get_value_by_nick (name).value;
    }

    /** Returns a name such as `save-as`. */
    public unowned string get_action_name () {
        return ((EnumClass) typeof (Command).class_ref ()).get_value (this).value_nick;
    }

    public string describe_failure () {
        switch (this) {
        case OPEN:
        case RELOAD:
        case COMPARE:
            return _("Could Not Open File");
        case ATTACH:
            return _("Could Not Attach Parameters");
        case EXPORT_NPY:
        case EXPORT_SAFETENSORS:
        case EXPORT_ALL:
        case EXPORT_ALL_IRPA:
            return _("Could Not Export");
        case REPLACE:
            return _("Could Not Replace Constant");
        case REPLACE_ALL:
            return _("Could Not Replace Weights");
        default:
            return _("Could Not Save");
        }
    }
}
